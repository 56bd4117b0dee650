(define (domain auto-shop)
  (:requirements :strips :typing :negative-preconditions)
  (:types
    car spot lift corner thing fluid reservoir plug terminal - object
    tool part wheel drain-pan - thing
    impact-gun torque-wrench ratchet scan-tool air-line charger piston-tool - tool
    oil-filter air-filter spark-plug battery brake-pads - part
    bay car-park - spot
    bench bin - object)
  (:predicates
    (parked ?c - car ?s - spot) (taken ?b - bay) (lift-in ?l - lift ?b - bay) (aloft ?c - car)
    (engine-on ?c - car) (bonnet-up ?c - car) (in-hand ?t - thing)
    (on-bench ?t - thing ?b - bench) (corner-of ?k - corner ?c - car) (wheel-on ?w - wheel ?k - corner)
    (bare ?k - corner) (torqued ?w - wheel) (pumped ?w - wheel)
    (pan-under ?p - drain-pan ?c - car) (plug-of ?p - plug ?r - reservoir) (plug-in ?p - plug)
    (reservoir-of ?r - reservoir ?c - car) (takes ?r - reservoir ?f - fluid) (full ?r - reservoir)
    (level-checked ?r - reservoir) (fitted ?p - part ?c - car) (suits ?p - part ?c - car)
    (pads-on ?p - brake-pads ?k - corner) (retracted ?k - corner) (bled ?k - corner)
    (terminal-of ?t - terminal ?c - car) (connected ?t - terminal) (charged ?b - battery)
    (codes-read ?c - car) (codes-clear ?c - car) (road-tested ?c - car))

  (:action drive-in
    :parameters (?car - car ?from - car-park ?bay - bay)
    :precondition (and (parked ?car ?from) (not (taken ?bay)))
    :effect (and (parked ?car ?bay) (taken ?bay) (not (parked ?car ?from))))
  (:action drive-out
    :parameters (?car - car ?bay - bay ?to - car-park)
    :precondition (and (parked ?car ?bay) (not (aloft ?car)) (not (bonnet-up ?car)))
    :effect (and (parked ?car ?to) (not (taken ?bay)) (not (parked ?car ?bay))))
  (:action raise
    :parameters (?car - car ?lift - lift ?bay - bay)
    :precondition (and (parked ?car ?bay) (lift-in ?lift ?bay) (not (aloft ?car)) (not (engine-on ?car)))
    :effect (and (aloft ?car)))
  (:action lower
    :parameters (?car - car ?lift - lift ?bay - bay)
    :precondition (and (parked ?car ?bay) (lift-in ?lift ?bay) (aloft ?car))
    :effect (and (not (aloft ?car))))
  (:action start-engine
    :parameters (?car - car ?bay - bay)
    :precondition (and (parked ?car ?bay) (not (engine-on ?car)) (not (aloft ?car)))
    :effect (and (engine-on ?car)))
  (:action stop-engine
    :parameters (?car - car ?bay - bay)
    :precondition (and (parked ?car ?bay) (engine-on ?car))
    :effect (and (not (engine-on ?car))))
  (:action open-bonnet
    :parameters (?car - car ?bay - bay)
    :precondition (and (parked ?car ?bay) (not (bonnet-up ?car)))
    :effect (and (bonnet-up ?car)))
  (:action close-bonnet
    :parameters (?car - car ?bay - bay)
    :precondition (and (parked ?car ?bay) (bonnet-up ?car))
    :effect (and (not (bonnet-up ?car))))
  (:action get
    :parameters (?thing - thing ?bench - bench)
    :precondition (and (on-bench ?thing ?bench))
    :effect (and (in-hand ?thing) (not (on-bench ?thing ?bench))))
  (:action put-away
    :parameters (?thing - thing ?bench - bench)
    :precondition (and (in-hand ?thing))
    :effect (and (on-bench ?thing ?bench) (not (in-hand ?thing))))
  (:action scrap
    :parameters (?part - part ?bin - bin)
    :precondition (and (in-hand ?part))
    :effect (and (not (in-hand ?part))))
  (:action remove-wheel
    :parameters (?wheel - wheel ?corner - corner ?car - car ?gun - impact-gun)
    :precondition (and (corner-of ?corner ?car) (wheel-on ?wheel ?corner) (aloft ?car) (in-hand ?gun))
    :effect (and (not (wheel-on ?wheel ?corner)) (bare ?corner) (in-hand ?wheel) (not (torqued ?wheel))))
  (:action fit-wheel
    :parameters (?wheel - wheel ?corner - corner ?car - car)
    :precondition (and (corner-of ?corner ?car) (bare ?corner) (aloft ?car) (in-hand ?wheel))
    :effect (and (wheel-on ?wheel ?corner) (not (bare ?corner)) (not (in-hand ?wheel))))
  (:action torque-nuts
    :parameters (?wheel - wheel ?corner - corner ?car - car ?wrench - torque-wrench)
    :precondition (and (corner-of ?corner ?car) (wheel-on ?wheel ?corner) (not (aloft ?car))
      (in-hand ?wrench))
    :effect (and (torqued ?wheel)))
  (:action inflate
    :parameters (?wheel - wheel ?line - air-line)
    :precondition (and (in-hand ?line))
    :effect (and (pumped ?wheel)))
  (:action position-pan
    :parameters (?pan - drain-pan ?car - car)
    :precondition (and (in-hand ?pan) (aloft ?car))
    :effect (and (pan-under ?pan ?car) (not (in-hand ?pan))))
  (:action remove-pan
    :parameters (?pan - drain-pan ?car - car)
    :precondition (and (pan-under ?pan ?car))
    :effect (and (not (pan-under ?pan ?car)) (in-hand ?pan)))
  (:action remove-plug
    :parameters (?plug - plug ?reservoir - reservoir ?car - car ?pan - drain-pan ?ratchet - ratchet)
    :precondition (and (plug-of ?plug ?reservoir) (reservoir-of ?reservoir ?car) (plug-in ?plug)
      (pan-under ?pan ?car) (in-hand ?ratchet))
    :effect (and (not (plug-in ?plug)) (not (full ?reservoir))))
  (:action refit-plug
    :parameters (?plug - plug ?reservoir - reservoir ?car - car ?ratchet - ratchet)
    :precondition (and (plug-of ?plug ?reservoir) (reservoir-of ?reservoir ?car) (not (plug-in ?plug))
      (aloft ?car) (in-hand ?ratchet))
    :effect (and (plug-in ?plug)))
  (:action fill
    :parameters (?reservoir - reservoir ?fluid - fluid ?car - car)
    :precondition (and (reservoir-of ?reservoir ?car) (takes ?reservoir ?fluid) (bonnet-up ?car)
      (not (engine-on ?car)))
    :effect (and (full ?reservoir)))
  (:action check-level
    :parameters (?reservoir - reservoir ?car - car)
    :precondition (and (reservoir-of ?reservoir ?car) (bonnet-up ?car) (not (engine-on ?car))
      (not (aloft ?car)))
    :effect (and (level-checked ?reservoir)))
  (:action remove-part
    :parameters (?part - part ?car - car)
    :precondition (and (suits ?part ?car) (fitted ?part ?car) (bonnet-up ?car) (not (engine-on ?car)))
    :effect (and (not (fitted ?part ?car)) (in-hand ?part)))
  (:action fit-part
    :parameters (?part - part ?car - car)
    :precondition (and (suits ?part ?car) (in-hand ?part) (bonnet-up ?car))
    :effect (and (fitted ?part ?car) (not (in-hand ?part))))
  (:action remove-pads
    :parameters (?pads - brake-pads ?corner - corner ?ratchet - ratchet)
    :precondition (and (pads-on ?pads ?corner) (bare ?corner) (in-hand ?ratchet))
    :effect (and (not (pads-on ?pads ?corner)) (in-hand ?pads)))
  (:action retract-piston
    :parameters (?corner - corner ?tool - piston-tool)
    :precondition (and (bare ?corner) (in-hand ?tool))
    :effect (and (retracted ?corner)))
  (:action fit-pads
    :parameters (?pads - brake-pads ?corner - corner ?ratchet - ratchet)
    :precondition (and (bare ?corner) (retracted ?corner) (in-hand ?pads) (in-hand ?ratchet))
    :effect (and (pads-on ?pads ?corner) (not (in-hand ?pads)) (not (retracted ?corner))))
  (:action bleed
    :parameters (?corner - corner ?car - car)
    :precondition (and (corner-of ?corner ?car) (bare ?corner))
    :effect (and (bled ?corner)))
  (:action disconnect
    :parameters (?terminal - terminal ?car - car ?ratchet - ratchet)
    :precondition (and (terminal-of ?terminal ?car) (connected ?terminal) (bonnet-up ?car)
      (in-hand ?ratchet) (not (engine-on ?car)))
    :effect (and (not (connected ?terminal))))
  (:action reconnect
    :parameters (?terminal - terminal ?car - car ?ratchet - ratchet)
    :precondition (and (terminal-of ?terminal ?car) (not (connected ?terminal)) (bonnet-up ?car)
      (in-hand ?ratchet))
    :effect (and (connected ?terminal)))
  (:action charge
    :parameters (?battery - battery ?charger - charger)
    :precondition (and (in-hand ?battery) (in-hand ?charger))
    :effect (and (charged ?battery)))
  (:action read-dtc
    :parameters (?car - car ?scanner - scan-tool)
    :precondition (and (in-hand ?scanner))
    :effect (and (codes-read ?car)))
  (:action clear-dtc
    :parameters (?car - car ?scanner - scan-tool)
    :precondition (and (in-hand ?scanner) (codes-read ?car))
    :effect (and (codes-clear ?car)))
  (:action road-test
    :parameters (?car - car ?from - car-park)
    :precondition (and (parked ?car ?from))
    :effect (and (road-tested ?car))))
