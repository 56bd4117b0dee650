(define (domain engine_room)
  (:requirements :strips :typing :negative-preconditions)
  (:types
    engineer place portable unit valve breaker cover tank waste_bin - object
    tool part drip_tray padlock sample_bottle oil_can - portable
    spanner multimeter grease_gun wire_brush sounding_tape turning_bar - tool
    filter_element impeller anode injector strainer_basket - part
    machine filter strainer cooler - unit
    pump generator compressor - machine)
  (:predicates
    (at ?who - engineer ?place - place) (stored ?item - portable ?place - place)
    (carrying ?who - engineer ?item - portable) (located ?thing - object ?place - place)
    (is_open ?valve - valve) (supplies ?valve - valve ?unit - unit) (feeds ?breaker - breaker ?machine - machine)
    (live ?breaker - breaker) (locked ?breaker - breaker) (hangs_on ?lock - padlock ?breaker - breaker)
    (running ?unit - unit) (proved_dead ?machine - machine) (under ?tray - drip_tray ?unit - unit)
    (empty ?unit - unit) (covers ?cover - cover ?unit - unit) (opened ?unit - unit)
    (fitted ?part - part ?unit - unit) (suits ?part - part ?unit - unit) (vacant ?unit - unit)
    (clean ?part - part) (inspected ?part - part) (greased ?machine - machine) (oil_full ?machine - machine)
    (turned ?machine - machine) (tight ?unit - unit) (sounded ?tank - tank)
    (filled ?bottle - sample_bottle) (labelled ?bottle - sample_bottle))

  (:action go
    :parameters (?who - engineer ?from - place ?to - place)
    :precondition (at ?who ?from)
    :effect (and (not (at ?who ?from)) (at ?who ?to)))
  (:action fetch
    :parameters (?who - engineer ?item - portable ?place - place)
    :precondition (and (at ?who ?place) (stored ?item ?place))
    :effect (and (carrying ?who ?item) (not (stored ?item ?place))))
  (:action stow
    :parameters (?who - engineer ?item - portable ?place - place)
    :precondition (and (at ?who ?place) (carrying ?who ?item))
    :effect (and (stored ?item ?place) (not (carrying ?who ?item))))
  (:action open_valve
    :parameters (?who - engineer ?valve - valve ?place - place)
    :precondition (and (at ?who ?place) (located ?valve ?place) (not (is_open ?valve)))
    :effect (is_open ?valve))
  (:action close_valve
    :parameters (?who - engineer ?valve - valve ?place - place)
    :precondition (and (at ?who ?place) (located ?valve ?place) (is_open ?valve))
    :effect (not (is_open ?valve)))
  (:action start_machine
    :parameters (?who - engineer ?machine - machine ?breaker - breaker ?place - place)
    :precondition (and (at ?who ?place) (located ?machine ?place) (feeds ?breaker ?machine) (live ?breaker)
      (not (running ?machine)) (not (opened ?machine)) (not (empty ?machine)))
    :effect (running ?machine))
  (:action stop_machine
    :parameters (?who - engineer ?machine - machine ?place - place)
    :precondition (and (at ?who ?place) (located ?machine ?place) (running ?machine))
    :effect (not (running ?machine)))
  (:action open_breaker
    :parameters (?who - engineer ?breaker - breaker ?machine - machine ?place - place)
    :precondition (and (at ?who ?place) (located ?breaker ?place) (feeds ?breaker ?machine) (live ?breaker)
      (not (running ?machine)))
    :effect (not (live ?breaker)))
  (:action close_breaker
    :parameters (?who - engineer ?breaker - breaker ?machine - machine ?place - place)
    :precondition (and (at ?who ?place) (located ?breaker ?place) (feeds ?breaker ?machine)
      (not (live ?breaker)) (not (locked ?breaker)) (not (opened ?machine)))
    :effect (and (live ?breaker) (not (proved_dead ?machine))))
  (:action lock_out
    :parameters (?who - engineer ?breaker - breaker ?lock - padlock ?place - place)
    :precondition (and (at ?who ?place) (located ?breaker ?place) (carrying ?who ?lock) (not (live ?breaker)))
    :effect (and (locked ?breaker) (hangs_on ?lock ?breaker) (not (carrying ?who ?lock))))
  (:action remove_lock
    :parameters (?who - engineer ?breaker - breaker ?lock - padlock ?place - place)
    :precondition (and (at ?who ?place) (located ?breaker ?place) (hangs_on ?lock ?breaker))
    :effect (and (not (locked ?breaker)) (not (hangs_on ?lock ?breaker)) (carrying ?who ?lock)))
  (:action test_dead
    :parameters (?who - engineer ?machine - machine ?breaker - breaker ?meter - multimeter ?place - place)
    :precondition (and (at ?who ?place) (located ?machine ?place) (feeds ?breaker ?machine) (locked ?breaker)
      (carrying ?who ?meter))
    :effect (proved_dead ?machine))
  (:action place_tray
    :parameters (?who - engineer ?tray - drip_tray ?unit - unit ?place - place)
    :precondition (and (at ?who ?place) (located ?unit ?place) (carrying ?who ?tray))
    :effect (and (under ?tray ?unit) (not (carrying ?who ?tray))))
  (:action remove_tray
    :parameters (?who - engineer ?tray - drip_tray ?unit - unit ?place - place)
    :precondition (and (at ?who ?place) (located ?unit ?place) (under ?tray ?unit))
    :effect (and (carrying ?who ?tray) (not (under ?tray ?unit))))
  (:action drain
    :parameters (?who - engineer ?unit - unit ?valve - valve ?place - place)
    :precondition (and (at ?who ?place) (located ?unit ?place) (supplies ?valve ?unit) (not (is_open ?valve))
      (not (running ?unit)) (not (empty ?unit)))
    :effect (and (empty ?unit) (not (tight ?unit))))
  (:action vent_air
    :parameters (?who - engineer ?unit - unit ?valve - valve ?place - place)
    :precondition (and (at ?who ?place) (located ?unit ?place) (supplies ?valve ?unit) (is_open ?valve)
      (empty ?unit) (not (opened ?unit)))
    :effect (not (empty ?unit)))
  (:action remove_cover
    :parameters (?who - engineer ?cover - cover ?unit - unit ?spanner - spanner ?place - place)
    :precondition (and (at ?who ?place) (located ?unit ?place) (covers ?cover ?unit) (carrying ?who ?spanner)
      (empty ?unit) (not (opened ?unit)))
    :effect (opened ?unit))
  (:action fit_cover
    :parameters (?who - engineer ?cover - cover ?unit - unit ?spanner - spanner ?place - place)
    :precondition (and (at ?who ?place) (located ?unit ?place) (covers ?cover ?unit) (carrying ?who ?spanner)
      (opened ?unit) (not (vacant ?unit)))
    :effect (not (opened ?unit)))
  (:action remove_part
    :parameters (?who - engineer ?part - part ?unit - unit ?place - place)
    :precondition (and (at ?who ?place) (located ?unit ?place) (suits ?part ?unit) (fitted ?part ?unit)
      (opened ?unit))
    :effect (and (carrying ?who ?part) (vacant ?unit) (not (fitted ?part ?unit))))
  (:action install_part
    :parameters (?who - engineer ?part - part ?unit - unit ?place - place)
    :precondition (and (at ?who ?place) (located ?unit ?place) (suits ?part ?unit) (carrying ?who ?part)
      (clean ?part) (vacant ?unit) (opened ?unit))
    :effect (and (fitted ?part ?unit) (not (vacant ?unit)) (not (carrying ?who ?part))))
  (:action clean_part
    :parameters (?who - engineer ?part - part ?brush - wire_brush)
    :precondition (and (carrying ?who ?part) (carrying ?who ?brush))
    :effect (clean ?part))
  (:action inspect
    :parameters (?who - engineer ?part - part)
    :precondition (carrying ?who ?part)
    :effect (inspected ?part))
  (:action discard
    :parameters (?who - engineer ?part - part ?bin - waste_bin ?place - place)
    :precondition (and (at ?who ?place) (located ?bin ?place) (carrying ?who ?part))
    :effect (not (carrying ?who ?part)))
  (:action grease_bearings
    :parameters (?who - engineer ?machine - machine ?gun - grease_gun ?place - place)
    :precondition (and (at ?who ?place) (located ?machine ?place) (carrying ?who ?gun))
    :effect (greased ?machine))
  (:action add_oil
    :parameters (?who - engineer ?machine - machine ?can - oil_can ?place - place)
    :precondition (and (at ?who ?place) (located ?machine ?place) (carrying ?who ?can) (not (running ?machine)))
    :effect (oil_full ?machine))
  (:action bar_over
    :parameters (?who - engineer ?machine - machine ?bar - turning_bar ?place - place)
    :precondition (and (at ?who ?place) (located ?machine ?place) (carrying ?who ?bar) (not (running ?machine)))
    :effect (turned ?machine))
  (:action check_leaks
    :parameters (?who - engineer ?unit - unit ?place - place)
    :precondition (and (at ?who ?place) (located ?unit ?place) (not (empty ?unit)))
    :effect (tight ?unit))
  (:action sound_tank
    :parameters (?who - engineer ?tank - tank ?tape - sounding_tape ?place - place)
    :precondition (and (at ?who ?place) (located ?tank ?place) (carrying ?who ?tape))
    :effect (sounded ?tank))
  (:action take_sample
    :parameters (?who - engineer ?tank - tank ?bottle - sample_bottle ?place - place)
    :precondition (and (at ?who ?place) (located ?tank ?place) (carrying ?who ?bottle) (not (filled ?bottle)))
    :effect (filled ?bottle))
  (:action label_sample
    :parameters (?who - engineer ?bottle - sample_bottle)
    :precondition (and (carrying ?who ?bottle) (filled ?bottle) (not (labelled ?bottle)))
    :effect (labelled ?bottle)))
