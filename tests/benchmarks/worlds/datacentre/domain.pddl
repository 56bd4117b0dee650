(define (domain dc-ops)
  (:requirements :strips :typing :negative-preconditions)
  (:types
    tech loc item host port bay outlet vol - object
    rack room - loc
    disk cable dimm tool - item
    patch cord - cable
    driver strap labeller tester wand - tool
    srv sw - host)
  (:predicates
    (at ?t - tech ?l - loc) (has ?t - tech ?i - item) (lies ?i - item ?l - room)
    (in-rack ?h - host ?r - rack) (door-open ?r - rack) (up ?h - host) (drained ?h - host) (out ?h - srv)
    (lid-off ?h - srv) (esd ?t - tech) (bay-of ?b - bay ?h - srv) (in-bay ?d - disk ?b - bay)
    (full ?b - bay) (offline ?d - disk) (wiped ?d - disk) (port-of ?p - port ?h - host)
    (linked ?c - patch ?p - port) (used ?p - port) (fed ?h - host) (cord-of ?c - cord ?h - host)
    (feeds ?o - outlet ?c - cord) (outlet-in ?o - outlet ?r - rack) (taken ?o - outlet)
    (dimm-in ?m - dimm ?h - srv) (tagged ?i - item) (tested ?c - patch)
    (lit ?h - host) (flashed ?h - host) (pinged ?h - host) (vol-on ?v - vol ?h - srv) (synced ?v - vol)
    (saved ?v - vol) (has-shredder ?l - room))

  (:action goto
    :parameters (?t - tech ?a - loc ?b - loc)
    :precondition (and (at ?t ?a))
    :effect (and (at ?t ?b) (not (at ?t ?a))))
  (:action get
    :parameters (?t - tech ?i - item ?l - room)
    :precondition (and (at ?t ?l) (lies ?i ?l))
    :effect (and (has ?t ?i) (not (lies ?i ?l))))
  (:action put
    :parameters (?t - tech ?i - item ?l - room)
    :precondition (and (at ?t ?l) (has ?t ?i))
    :effect (and (lies ?i ?l) (not (has ?t ?i))))
  (:action open-rack
    :parameters (?t - tech ?r - rack)
    :precondition (and (at ?t ?r) (not (door-open ?r)))
    :effect (and (door-open ?r)))
  (:action close-rack
    :parameters (?t - tech ?r - rack)
    :precondition (and (at ?t ?r) (door-open ?r))
    :effect (and (not (door-open ?r))))
  (:action evac
    :parameters (?t - tech ?h - host)
    :precondition (and (up ?h) (not (drained ?h)))
    :effect (and (drained ?h)))
  (:action un-evac
    :parameters (?t - tech ?h - host)
    :precondition (and (up ?h) (drained ?h))
    :effect (and (not (drained ?h))))
  (:action pwr-off
    :parameters (?t - tech ?h - host)
    :precondition (and (up ?h) (drained ?h))
    :effect (and (not (up ?h))))
  (:action pwr-on
    :parameters (?t - tech ?h - host)
    :precondition (and (not (up ?h)) (fed ?h) (not (lid-off ?h)))
    :effect (and (up ?h)))
  (:action uid-on
    :parameters (?t - tech ?h - host)
    :precondition (and (not (lit ?h)))
    :effect (and (lit ?h)))
  (:action uid-off
    :parameters (?t - tech ?h - host)
    :precondition (and (lit ?h))
    :effect (and (not (lit ?h))))
  (:action unplug-pwr
    :parameters (?t - tech ?c - cord ?h - host ?o - outlet ?r - rack)
    :precondition (and (at ?t ?r) (door-open ?r) (cord-of ?c ?h) (outlet-in ?o ?r) (feeds ?o ?c)
      (not (up ?h)))
    :effect (and (not (feeds ?o ?c)) (not (fed ?h)) (not (taken ?o))))
  (:action plug-pwr
    :parameters (?t - tech ?c - cord ?h - host ?o - outlet ?r - rack)
    :precondition (and (at ?t ?r) (door-open ?r) (cord-of ?c ?h) (outlet-in ?o ?r) (not (taken ?o))
      (not (fed ?h)))
    :effect (and (feeds ?o ?c) (fed ?h) (taken ?o)))
  (:action unpatch
    :parameters (?t - tech ?c - patch ?p - port ?h - host ?r - rack)
    :precondition (and (at ?t ?r) (door-open ?r) (port-of ?p ?h) (in-rack ?h ?r) (linked ?c ?p))
    :effect (and (not (linked ?c ?p)) (not (used ?p)) (has ?t ?c)))
  (:action patch
    :parameters (?t - tech ?c - patch ?p - port ?h - host ?r - rack)
    :precondition (and (at ?t ?r) (door-open ?r) (port-of ?p ?h) (in-rack ?h ?r) (has ?t ?c)
      (not (used ?p)))
    :effect (and (linked ?c ?p) (used ?p) (not (has ?t ?c))))
  (:action slide-out
    :parameters (?t - tech ?h - srv ?r - rack)
    :precondition (and (at ?t ?r) (door-open ?r) (in-rack ?h ?r) (not (fed ?h)) (not (out ?h)))
    :effect (and (out ?h)))
  (:action slide-in
    :parameters (?t - tech ?h - srv ?r - rack)
    :precondition (and (at ?t ?r) (in-rack ?h ?r) (out ?h) (not (lid-off ?h)))
    :effect (and (not (out ?h))))
  (:action rm-lid
    :parameters (?t - tech ?h - srv ?d - driver)
    :precondition (and (out ?h) (has ?t ?d) (not (lid-off ?h)))
    :effect (and (lid-off ?h)))
  (:action fit-lid
    :parameters (?t - tech ?h - srv ?d - driver)
    :precondition (and (lid-off ?h) (has ?t ?d))
    :effect (and (not (lid-off ?h))))
  (:action esd-on
    :parameters (?t - tech ?s - strap)
    :precondition (and (has ?t ?s) (not (esd ?t)))
    :effect (and (esd ?t)))
  (:action esd-off
    :parameters (?t - tech ?s - strap)
    :precondition (and (has ?t ?s) (esd ?t))
    :effect (and (not (esd ?t))))
  (:action rm-dimm
    :parameters (?t - tech ?m - dimm ?h - srv)
    :precondition (and (lid-off ?h) (esd ?t) (dimm-in ?m ?h))
    :effect (and (not (dimm-in ?m ?h)) (has ?t ?m)))
  (:action ins-dimm
    :parameters (?t - tech ?m - dimm ?h - srv)
    :precondition (and (lid-off ?h) (esd ?t) (has ?t ?m))
    :effect (and (dimm-in ?m ?h) (not (has ?t ?m))))
  (:action offline-disk
    :parameters (?t - tech ?d - disk ?b - bay ?h - srv)
    :precondition (and (bay-of ?b ?h) (in-bay ?d ?b) (not (offline ?d)))
    :effect (and (offline ?d)))
  (:action rm-disk
    :parameters (?t - tech ?d - disk ?b - bay ?h - srv ?r - rack)
    :precondition (and (at ?t ?r) (door-open ?r) (in-rack ?h ?r) (bay-of ?b ?h) (in-bay ?d ?b) (offline ?d))
    :effect (and (not (in-bay ?d ?b)) (not (full ?b)) (has ?t ?d)))
  (:action ins-disk
    :parameters (?t - tech ?d - disk ?b - bay ?h - srv ?r - rack)
    :precondition (and (at ?t ?r) (door-open ?r) (in-rack ?h ?r) (bay-of ?b ?h) (not (full ?b)) (has ?t ?d))
    :effect (and (in-bay ?d ?b) (full ?b) (not (has ?t ?d))))
  (:action resilver
    :parameters (?t - tech ?v - vol ?h - srv)
    :precondition (and (vol-on ?v ?h) (up ?h))
    :effect (and (synced ?v)))
  (:action backup
    :parameters (?t - tech ?v - vol ?h - srv)
    :precondition (and (vol-on ?v ?h) (up ?h))
    :effect (and (saved ?v)))
  (:action degauss
    :parameters (?t - tech ?d - disk ?w - wand)
    :precondition (and (has ?t ?d) (has ?t ?w))
    :effect (and (wiped ?d)))
  (:action shred
    :parameters (?t - tech ?d - disk ?l - room)
    :precondition (and (at ?t ?l) (has-shredder ?l) (has ?t ?d) (wiped ?d))
    :effect (and (not (has ?t ?d))))
  (:action tag
    :parameters (?t - tech ?i - item ?m - labeller)
    :precondition (and (has ?t ?i) (has ?t ?m))
    :effect (and (tagged ?i)))
  (:action test-cbl
    :parameters (?t - tech ?c - patch ?x - tester)
    :precondition (and (has ?t ?c) (has ?t ?x))
    :effect (and (tested ?c)))
  (:action flash-fw
    :parameters (?t - tech ?h - host)
    :precondition (and (up ?h) (drained ?h))
    :effect (and (flashed ?h)))
  (:action ping
    :parameters (?t - tech ?h - host)
    :precondition (and (up ?h))
    :effect (and (pinged ?h))))
