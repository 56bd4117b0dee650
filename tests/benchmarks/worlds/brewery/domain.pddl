(define (domain brewing)
  (:requirements :strips :typing :negative-preconditions)
  (:types
    worker area item vessel valve pump - object
    hose chemical ingredient instrument jar keg - item
    caustic acid sanitiser - chemical
    yeast hops finings - ingredient
    hydrometer ph_meter - instrument
    fermenter bright_tank kettle - vessel)
  (:predicates
    (in_area ?w - worker ?a - area) (has ?w - worker ?i - item) (kept ?i - item ?a - area)
    (sited ?x - object ?a - area) (outlet_of ?v - valve ?t - vessel) (valve_open ?v - valve)
    (coupled ?h - hose ?t - vessel) (manway_open ?t - vessel) (holds_beer ?t - vessel)
    (pressurised ?t - vessel) (rinsed ?t - vessel) (washed ?t - vessel) (descaled ?t - vessel)
    (sterile ?t - vessel) (purged ?t - vessel) (pumping ?p - pump) (chilled ?t - vessel)
    (pitched ?t - vessel) (hopped ?t - vessel) (fined ?t - vessel) (carbonated ?t - vessel)
    (cone_clear ?t - vessel) (sample_in ?j - jar) (gravity_known ?j - jar) (ph_known ?j - jar)
    (keg_full ?k - keg) (keg_clean ?k - keg))

  (:action move
    :parameters (?w - worker ?from - area ?to - area)
    :precondition (and (in_area ?w ?from))
    :effect (and (in_area ?w ?to) (not (in_area ?w ?from))))
  (:action take
    :parameters (?w - worker ?i - item ?a - area)
    :precondition (and (in_area ?w ?a) (kept ?i ?a))
    :effect (and (has ?w ?i) (not (kept ?i ?a))))
  (:action leave
    :parameters (?w - worker ?i - item ?a - area)
    :precondition (and (in_area ?w ?a) (has ?w ?i))
    :effect (and (kept ?i ?a) (not (has ?w ?i))))
  (:action hand_over
    :parameters (?giver - worker ?taker - worker ?i - item ?a - area)
    :precondition (and (in_area ?giver ?a) (in_area ?taker ?a) (has ?giver ?i))
    :effect (and (has ?taker ?i) (not (has ?giver ?i))))
  (:action couple_hose
    :parameters (?w - worker ?h - hose ?t - vessel ?a - area)
    :precondition (and (in_area ?w ?a) (sited ?t ?a) (has ?w ?h) (not (coupled ?h ?t)))
    :effect (and (coupled ?h ?t)))
  (:action uncouple_hose
    :parameters (?w - worker ?h - hose ?t - vessel ?v - valve ?a - area)
    :precondition (and (in_area ?w ?a) (sited ?t ?a) (coupled ?h ?t) (outlet_of ?v ?t)
      (not (valve_open ?v)))
    :effect (and (not (coupled ?h ?t))))
  (:action open_outlet
    :parameters (?w - worker ?v - valve ?t - vessel ?a - area)
    :precondition (and (in_area ?w ?a) (sited ?t ?a) (outlet_of ?v ?t) (not (valve_open ?v)))
    :effect (and (valve_open ?v)))
  (:action close_outlet
    :parameters (?w - worker ?v - valve ?t - vessel ?a - area)
    :precondition (and (in_area ?w ?a) (sited ?t ?a) (outlet_of ?v ?t) (valve_open ?v))
    :effect (and (not (valve_open ?v))))
  (:action open_manway
    :parameters (?w - worker ?t - vessel ?a - area)
    :precondition (and (in_area ?w ?a) (sited ?t ?a) (not (pressurised ?t)) (not (manway_open ?t)))
    :effect (and (manway_open ?t)))
  (:action close_manway
    :parameters (?w - worker ?t - vessel ?a - area)
    :precondition (and (in_area ?w ?a) (sited ?t ?a) (manway_open ?t))
    :effect (and (not (manway_open ?t))))
  (:action vent
    :parameters (?w - worker ?t - vessel ?a - area)
    :precondition (and (in_area ?w ?a) (sited ?t ?a) (pressurised ?t))
    :effect (and (not (pressurised ?t))))
  (:action pressurise
    :parameters (?w - worker ?t - vessel ?a - area)
    :precondition (and (in_area ?w ?a) (sited ?t ?a) (not (manway_open ?t)))
    :effect (and (pressurised ?t)))
  (:action purge
    :parameters (?w - worker ?t - vessel ?a - area)
    :precondition (and (in_area ?w ?a) (sited ?t ?a) (not (manway_open ?t)) (not (holds_beer ?t)))
    :effect (and (purged ?t)))
  (:action rinse
    :parameters (?w - worker ?t - vessel ?a - area)
    :precondition (and (in_area ?w ?a) (sited ?t ?a) (not (holds_beer ?t)))
    :effect (and (rinsed ?t)))
  (:action cip
    :parameters (?w - worker ?t - vessel ?c - caustic ?p - pump ?a - area)
    :precondition (and (in_area ?w ?a) (sited ?t ?a) (sited ?p ?a) (pumping ?p) (has ?w ?c) (rinsed ?t)
      (not (manway_open ?t)) (not (pressurised ?t)))
    :effect (and (washed ?t) (not (rinsed ?t))))
  (:action descale
    :parameters (?w - worker ?t - vessel ?c - acid ?p - pump ?a - area)
    :precondition (and (in_area ?w ?a) (sited ?t ?a) (sited ?p ?a) (pumping ?p) (has ?w ?c) (rinsed ?t)
      (not (manway_open ?t)))
    :effect (and (descaled ?t) (not (rinsed ?t))))
  (:action sanitise
    :parameters (?w - worker ?t - vessel ?c - sanitiser ?a - area)
    :precondition (and (in_area ?w ?a) (sited ?t ?a) (has ?w ?c) (washed ?t) (rinsed ?t))
    :effect (and (sterile ?t)))
  (:action start_pump
    :parameters (?w - worker ?p - pump ?a - area)
    :precondition (and (in_area ?w ?a) (sited ?p ?a) (not (pumping ?p)))
    :effect (and (pumping ?p)))
  (:action stop_pump
    :parameters (?w - worker ?p - pump ?a - area)
    :precondition (and (in_area ?w ?a) (sited ?p ?a) (pumping ?p))
    :effect (and (not (pumping ?p))))
  (:action rack
    :parameters (?w - worker ?from - vessel ?to - vessel ?h - hose ?out - valve ?in - valve)
    :precondition (and (holds_beer ?from) (not (holds_beer ?to)) (sterile ?to) (coupled ?h ?from)
      (coupled ?h ?to) (outlet_of ?out ?from) (outlet_of ?in ?to) (valve_open ?out) (valve_open ?in))
    :effect (and (holds_beer ?to) (not (holds_beer ?from)) (not (sterile ?to))))
  (:action pitch
    :parameters (?w - worker ?y - yeast ?t - fermenter ?a - area)
    :precondition (and (in_area ?w ?a) (sited ?t ?a) (has ?w ?y) (holds_beer ?t) (manway_open ?t))
    :effect (and (pitched ?t) (not (has ?w ?y))))
  (:action dry_hop
    :parameters (?w - worker ?h - hops ?t - fermenter ?a - area)
    :precondition (and (in_area ?w ?a) (sited ?t ?a) (has ?w ?h) (holds_beer ?t) (manway_open ?t))
    :effect (and (hopped ?t) (not (has ?w ?h))))
  (:action fine
    :parameters (?w - worker ?f - finings ?t - vessel ?a - area)
    :precondition (and (in_area ?w ?a) (sited ?t ?a) (has ?w ?f) (holds_beer ?t))
    :effect (and (fined ?t) (not (has ?w ?f))))
  (:action crash
    :parameters (?w - worker ?t - vessel ?a - area)
    :precondition (and (in_area ?w ?a) (sited ?t ?a) (holds_beer ?t) (not (chilled ?t)))
    :effect (and (chilled ?t)))
  (:action dump_trub
    :parameters (?w - worker ?t - fermenter ?a - area)
    :precondition (and (in_area ?w ?a) (sited ?t ?a) (holds_beer ?t))
    :effect (and (cone_clear ?t)))
  (:action carbonate
    :parameters (?w - worker ?t - bright_tank ?a - area)
    :precondition (and (in_area ?w ?a) (sited ?t ?a) (holds_beer ?t) (chilled ?t))
    :effect (and (carbonated ?t) (pressurised ?t)))
  (:action sample
    :parameters (?w - worker ?t - vessel ?j - jar ?a - area)
    :precondition (and (in_area ?w ?a) (sited ?t ?a) (holds_beer ?t) (has ?w ?j) (not (sample_in ?j)))
    :effect (and (sample_in ?j)))
  (:action empty_jar
    :parameters (?w - worker ?j - jar)
    :precondition (and (has ?w ?j) (sample_in ?j))
    :effect (and (not (sample_in ?j))))
  (:action read_gravity
    :parameters (?w - worker ?j - jar ?h - hydrometer)
    :precondition (and (has ?w ?j) (sample_in ?j) (has ?w ?h))
    :effect (and (gravity_known ?j)))
  (:action read_ph
    :parameters (?w - worker ?j - jar ?m - ph_meter)
    :precondition (and (has ?w ?j) (sample_in ?j) (has ?w ?m))
    :effect (and (ph_known ?j)))
  (:action wash_keg
    :parameters (?w - worker ?k - keg)
    :precondition (and (has ?w ?k) (not (keg_full ?k)))
    :effect (and (keg_clean ?k)))
  (:action fill_keg
    :parameters (?w - worker ?k - keg ?t - bright_tank ?a - area)
    :precondition (and (in_area ?w ?a) (sited ?t ?a) (has ?w ?k) (keg_clean ?k) (not (keg_full ?k))
      (carbonated ?t) (holds_beer ?t))
    :effect (and (keg_full ?k))))
