<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="text/x-pddl">
    <comment>Planning domain or problem</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.pddl"/>
    <glob pattern="*.hddl"/>
  </mime-type>
  <mime-type type="text/x-marshal-procedure">
    <comment>Marshal procedure</comment>
    <sub-class-of type="text/plain"/>
    <icon name="marshal-assistant"/>
    <glob pattern="*.procedure"/>
  </mime-type>
  <mime-type type="application/n-triples">
    <comment>N-Triples document</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.nt"/>
  </mime-type>
</mime-info>
