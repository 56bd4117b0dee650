(define (domain hv_switching)
  (:requirements :strips :typing :negative-preconditions)
  (:types
    staff location kit circuit switchgear gate permit relay transformer point - object
    breaker disconnector earth_switch - switchgear
    padlock notice portable_earth detector proving_unit handle insulation_tester thermal_camera fuse key cloth syringe - kit)
  (:predicates
    (present ?s - staff ?l - location) (has ?s - staff ?k - kit) (stored ?k - kit ?l - location)
    (installed ?x - object ?l - location) (part_of ?x - object ?c - circuit) (closed ?g - switchgear)
    (guards ?b - breaker ?d - disconnector)
    (racked_out ?b - breaker) (withdrawable ?b - breaker) (on_local ?b - breaker) (locked ?g - switchgear)
    (lock_on ?p - padlock ?g - switchgear) (notice_on ?n - notice ?g - switchgear) (proved ?d - detector)
    (dead ?c - circuit) (earthed ?c - circuit) (earth_on ?e - portable_earth ?p - point)
    (gate_open ?g - gate) (opens ?k - key ?g - gate) (fuse_in ?f - fuse ?c - circuit)
    (fuse_for ?f - fuse ?c - circuit) (covers ?p - permit ?c - circuit) (issued ?p - permit)
    (under_permit ?c - circuit) (meggered ?c - circuit) (scanned ?x - transformer)
    (sampled ?x - transformer) (wiped ?p - point) (relay_reset ?r - relay) (spring_charged ?b - breaker))

  (:action travel
    :parameters (?who - staff ?from - location ?to - location)
    :precondition (and (present ?who ?from))
    :effect (and (present ?who ?to) (not (present ?who ?from))))
  (:action collect
    :parameters (?kit - kit ?where - location ?who - staff)
    :precondition (and (present ?who ?where) (stored ?kit ?where))
    :effect (and (has ?who ?kit) (not (stored ?kit ?where))))
  (:action return_kit
    :parameters (?kit - kit ?where - location ?who - staff)
    :precondition (and (present ?who ?where) (has ?who ?kit))
    :effect (and (stored ?kit ?where) (not (has ?who ?kit))))
  (:action unlock_gate
    :parameters (?gate - gate ?key - key ?where - location ?who - staff)
    :precondition (and (present ?who ?where) (installed ?gate ?where) (opens ?key ?gate) (has ?who ?key)
      (not (gate_open ?gate)))
    :effect (and (gate_open ?gate)))
  (:action lock_gate
    :parameters (?gate - gate ?key - key ?where - location ?who - staff)
    :precondition (and (present ?who ?where) (installed ?gate ?where) (opens ?key ?gate) (has ?who ?key)
      (gate_open ?gate))
    :effect (and (not (gate_open ?gate))))
  (:action select_local
    :parameters (?cb - breaker ?where - location ?who - staff)
    :precondition (and (present ?who ?where) (installed ?cb ?where) (not (on_local ?cb)))
    :effect (and (on_local ?cb)))
  (:action select_remote
    :parameters (?cb - breaker ?where - location ?who - staff)
    :precondition (and (present ?who ?where) (installed ?cb ?where) (on_local ?cb))
    :effect (and (not (on_local ?cb))))
  (:action trip
    :parameters (?cb - breaker ?where - location ?who - staff)
    :precondition (and (present ?who ?where) (installed ?cb ?where) (on_local ?cb) (closed ?cb))
    :effect (and (not (closed ?cb))))
  (:action close_cb
    :parameters (?cb - breaker ?circuit - circuit ?where - location ?who - staff)
    :precondition (and (present ?who ?where) (installed ?cb ?where) (part_of ?cb ?circuit) (on_local ?cb)
      (spring_charged ?cb) (not (closed ?cb)) (not (racked_out ?cb)) (not (earthed ?circuit)))
    :effect (and (closed ?cb) (not (spring_charged ?cb)) (not (dead ?circuit))))
  (:action charge_spring
    :parameters (?cb - breaker ?handle - handle ?where - location ?who - staff)
    :precondition (and (present ?who ?where) (installed ?cb ?where) (has ?who ?handle)
      (not (spring_charged ?cb)))
    :effect (and (spring_charged ?cb)))
  (:action rack_out
    :parameters (?cb - breaker ?handle - handle ?where - location ?who - staff)
    :precondition (and (present ?who ?where) (installed ?cb ?where) (withdrawable ?cb) (has ?who ?handle)
      (not (closed ?cb)) (not (racked_out ?cb)))
    :effect (and (racked_out ?cb)))
  (:action rack_in
    :parameters (?cb - breaker ?circuit - circuit ?handle - handle ?where - location ?who - staff)
    :precondition (and (present ?who ?where) (installed ?cb ?where) (part_of ?cb ?circuit)
      (has ?who ?handle) (racked_out ?cb) (not (locked ?cb)) (not (earthed ?circuit)))
    :effect (and (not (racked_out ?cb))))
  (:action open_disconnector
    :parameters (?switch - disconnector ?cb - breaker ?where - location ?who - staff)
    :precondition (and (present ?who ?where) (installed ?switch ?where) (guards ?cb ?switch)
      (not (closed ?cb)) (closed ?switch))
    :effect (and (not (closed ?switch))))
  (:action close_disconnector
    :parameters (?switch - disconnector ?cb - breaker ?circuit - circuit ?where - location ?who - staff)
    :precondition (and (present ?who ?where) (installed ?switch ?where) (guards ?cb ?switch)
      (part_of ?cb ?circuit) (not (closed ?cb)) (not (closed ?switch)) (not (locked ?switch))
      (not (earthed ?circuit)))
    :effect (and (closed ?switch)))
  (:action apply_lock
    :parameters (?padlock - padlock ?gear - switchgear ?where - location ?who - staff)
    :precondition (and (present ?who ?where) (installed ?gear ?where) (has ?who ?padlock)
      (not (locked ?gear)))
    :effect (and (locked ?gear) (lock_on ?padlock ?gear) (not (has ?who ?padlock))))
  (:action remove_lock
    :parameters (?padlock - padlock ?gear - switchgear ?where - location ?who - staff)
    :precondition (and (present ?who ?where) (installed ?gear ?where) (lock_on ?padlock ?gear))
    :effect (and (not (locked ?gear)) (not (lock_on ?padlock ?gear)) (has ?who ?padlock)))
  (:action post_notice
    :parameters (?notice - notice ?gear - switchgear ?where - location ?who - staff)
    :precondition (and (present ?who ?where) (installed ?gear ?where) (has ?who ?notice))
    :effect (and (notice_on ?notice ?gear) (not (has ?who ?notice))))
  (:action remove_notice
    :parameters (?notice - notice ?gear - switchgear ?where - location ?who - staff)
    :precondition (and (present ?who ?where) (installed ?gear ?where) (notice_on ?notice ?gear))
    :effect (and (not (notice_on ?notice ?gear)) (has ?who ?notice)))
  (:action prove_detector
    :parameters (?detector - detector ?unit - proving_unit ?who - staff)
    :precondition (and (has ?who ?detector) (has ?who ?unit))
    :effect (and (proved ?detector)))
  (:action test_dead
    :parameters (?circuit - circuit ?cb - breaker ?detector - detector ?where - location ?who - staff)
    :precondition (and (present ?who ?where) (installed ?circuit ?where) (part_of ?cb ?circuit)
      (not (closed ?cb)) (has ?who ?detector) (proved ?detector))
    :effect (and (dead ?circuit)))
  (:action earth
    :parameters (?switch - earth_switch ?circuit - circuit ?where - location ?who - staff)
    :precondition (and (present ?who ?where) (installed ?switch ?where) (part_of ?switch ?circuit)
      (dead ?circuit) (not (closed ?switch)))
    :effect (and (closed ?switch) (earthed ?circuit)))
  (:action unearth
    :parameters (?switch - earth_switch ?circuit - circuit ?where - location ?who - staff)
    :precondition (and (present ?who ?where) (installed ?switch ?where) (part_of ?switch ?circuit)
      (closed ?switch) (not (locked ?switch)) (not (under_permit ?circuit)))
    :effect (and (not (closed ?switch)) (not (earthed ?circuit))))
  (:action apply_portable_earth
    :parameters (?lead - portable_earth ?point - point ?circuit - circuit ?where - location ?who - staff)
    :precondition (and (present ?who ?where) (installed ?point ?where) (part_of ?point ?circuit)
      (earthed ?circuit) (has ?who ?lead))
    :effect (and (earth_on ?lead ?point) (not (has ?who ?lead))))
  (:action remove_portable_earth
    :parameters (?lead - portable_earth ?point - point ?where - location ?who - staff)
    :precondition (and (present ?who ?where) (installed ?point ?where) (earth_on ?lead ?point))
    :effect (and (not (earth_on ?lead ?point)) (has ?who ?lead)))
  (:action withdraw_fuse
    :parameters (?fuse - fuse ?circuit - circuit ?where - location ?who - staff)
    :precondition (and (present ?who ?where) (installed ?circuit ?where) (fuse_for ?fuse ?circuit)
      (fuse_in ?fuse ?circuit))
    :effect (and (not (fuse_in ?fuse ?circuit)) (has ?who ?fuse)))
  (:action insert_fuse
    :parameters (?fuse - fuse ?circuit - circuit ?where - location ?who - staff)
    :precondition (and (present ?who ?where) (installed ?circuit ?where) (fuse_for ?fuse ?circuit)
      (has ?who ?fuse))
    :effect (and (fuse_in ?fuse ?circuit) (not (has ?who ?fuse))))
  (:action issue_permit
    :parameters (?permit - permit ?circuit - circuit ?who - staff)
    :precondition (and (covers ?permit ?circuit) (earthed ?circuit) (not (issued ?permit)))
    :effect (and (issued ?permit) (under_permit ?circuit)))
  (:action cancel_permit
    :parameters (?permit - permit ?circuit - circuit ?who - staff)
    :precondition (and (covers ?permit ?circuit) (issued ?permit))
    :effect (and (not (issued ?permit)) (not (under_permit ?circuit))))
  (:action megger
    :parameters (?circuit - circuit ?tester - insulation_tester ?where - location ?who - staff)
    :precondition (and (present ?who ?where) (installed ?circuit ?where) (dead ?circuit)
      (not (earthed ?circuit)) (has ?who ?tester))
    :effect (and (meggered ?circuit)))
  (:action clean_insulator
    :parameters (?point - point ?circuit - circuit ?cloth - cloth ?where - location ?who - staff)
    :precondition (and (present ?who ?where) (installed ?point ?where) (part_of ?point ?circuit)
      (under_permit ?circuit) (has ?who ?cloth))
    :effect (and (wiped ?point)))
  (:action thermal_scan
    :parameters (?transformer - transformer ?camera - thermal_camera ?where - location ?who - staff)
    :precondition (and (present ?who ?where) (installed ?transformer ?where) (has ?who ?camera))
    :effect (and (scanned ?transformer)))
  (:action sample_oil
    :parameters (?transformer - transformer ?syringe - syringe ?where - location ?who - staff)
    :precondition (and (present ?who ?where) (installed ?transformer ?where) (has ?who ?syringe))
    :effect (and (sampled ?transformer)))
  (:action reset_relay
    :parameters (?relay - relay ?where - location ?who - staff)
    :precondition (and (present ?who ?where) (installed ?relay ?where) (not (relay_reset ?relay)))
    :effect (and (relay_reset ?relay))))
