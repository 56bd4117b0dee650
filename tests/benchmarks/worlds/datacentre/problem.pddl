(define (problem datacentre)
  (:domain dc-ops)
  (:objects
    tech-1 - tech
    rack-a1 rack-a2 rack-b1 - rack
    stores noc secure-room - room
    web-01 web-02 db-01 db-02 nas-01 - srv
    sw-a sw-b - sw
    db1-bay-0 db1-bay-1 nas-bay-1 nas-bay-2 nas-bay-3 nas-bay-4 - bay
    db1-ssd-0 db1-ssd-1 hdd-1 hdd-2 hdd-3 hdd-spare ssd-spare - disk
    dimm-a1 dimm-a2 dimm-b1 dimm-spare dimm-64g - dimm
    cat6-blue cat6-red cat6-grey fibre-old fibre-new - patch
    cord-web-01 cord-web-02 cord-db-01 cord-db-02 cord-nas cord-sw-a cord-sw-b - cord
    pdu-a1-1 pdu-a1-2 pdu-a1-3 pdu-a1-4 pdu-a2-1 pdu-a2-2 pdu-a2-3 pdu-b1-1 pdu-b1-2 - outlet
    sw-a-p1 sw-a-p2 sw-a-p3 sw-b-uplink sw-b-p7 sw-b-p8 - port
    vol-db vol-archive - vol
    torx-t10 - driver
    wrist-strap - strap
    lbl-printer - labeller
    cbl-tester - tester
    degausser - wand)
  (:init
    (at tech-1 stores) (has-shredder secure-room)
    (lies hdd-spare stores) (lies ssd-spare stores) (lies dimm-spare stores) (lies dimm-64g stores)
    (lies cat6-grey stores) (lies fibre-new stores) (lies torx-t10 stores) (lies wrist-strap stores)
    (lies lbl-printer stores) (lies cbl-tester stores) (lies degausser secure-room)
    (in-rack web-01 rack-a1) (in-rack web-02 rack-a1) (in-rack sw-a rack-a1) (in-rack db-01 rack-a2)
    (in-rack db-02 rack-a2) (in-rack nas-01 rack-b1) (in-rack sw-b rack-b1)
    (up web-01) (up web-02) (up db-01) (up db-02) (up nas-01) (up sw-a) (up sw-b) (fed web-01) (fed web-02)
    (fed db-01) (fed db-02) (fed nas-01) (fed sw-a) (fed sw-b)
    (bay-of db1-bay-0 db-01) (bay-of db1-bay-1 db-01) (bay-of nas-bay-1 nas-01) (bay-of nas-bay-2 nas-01)
    (bay-of nas-bay-3 nas-01) (bay-of nas-bay-4 nas-01)
    (in-bay db1-ssd-0 db1-bay-0) (in-bay db1-ssd-1 db1-bay-1) (in-bay hdd-1 nas-bay-1)
    (in-bay hdd-2 nas-bay-2) (in-bay hdd-3 nas-bay-3)
    (full db1-bay-0) (full db1-bay-1) (full nas-bay-1) (full nas-bay-2) (full nas-bay-3)
    (dimm-in dimm-a1 web-01) (dimm-in dimm-a2 web-01) (dimm-in dimm-b1 db-02)
    (port-of sw-a-p1 sw-a) (port-of sw-a-p2 sw-a) (port-of sw-a-p3 sw-a) (port-of sw-b-uplink sw-b)
    (port-of sw-b-p7 sw-b) (port-of sw-b-p8 sw-b)
    (linked cat6-blue sw-a-p1) (linked cat6-red sw-a-p2) (linked fibre-old sw-b-uplink) (used sw-a-p1)
    (used sw-a-p2) (used sw-b-uplink)
    (cord-of cord-web-01 web-01) (cord-of cord-web-02 web-02) (cord-of cord-db-01 db-01)
    (cord-of cord-db-02 db-02) (cord-of cord-nas nas-01) (cord-of cord-sw-a sw-a) (cord-of cord-sw-b sw-b)
    (outlet-in pdu-a1-1 rack-a1) (outlet-in pdu-a1-2 rack-a1) (outlet-in pdu-a1-3 rack-a1)
    (outlet-in pdu-a1-4 rack-a1) (outlet-in pdu-a2-1 rack-a2) (outlet-in pdu-a2-2 rack-a2)
    (outlet-in pdu-a2-3 rack-a2) (outlet-in pdu-b1-1 rack-b1) (outlet-in pdu-b1-2 rack-b1)
    (feeds pdu-a1-1 cord-web-01) (feeds pdu-a1-2 cord-web-02) (feeds pdu-a1-3 cord-sw-a)
    (feeds pdu-a2-1 cord-db-01) (feeds pdu-a2-2 cord-db-02) (feeds pdu-b1-1 cord-nas)
    (feeds pdu-b1-2 cord-sw-b)
    (taken pdu-a1-1) (taken pdu-a1-2) (taken pdu-a1-3) (taken pdu-a2-1) (taken pdu-a2-2) (taken pdu-b1-1)
    (taken pdu-b1-2)
    (vol-on vol-db db-01) (vol-on vol-archive nas-01))
  (:goal (and)))
