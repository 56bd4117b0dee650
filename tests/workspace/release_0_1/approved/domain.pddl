(define (domain worksite)
  (:requirements :strips :typing :negative-preconditions)
  (:types wrench driver - tool
          pump fan - unit
          crew tool unit camera)
  (:predicates (inside ?c - crew) (tethered ?c - crew) (holding ?c - crew ?t) (powered ?u - unit)
               (drained ?u - unit) (opened ?u - unit) (serviced ?u - unit) (cold ?u - unit))
  (:action egress :parameters (?c - crew) :precondition (inside ?c) :effect (not (inside ?c)))
  (:action tether :parameters (?c - crew) :precondition (not (tethered ?c)) :effect (tethered ?c))
  (:action fetch :parameters (?c - crew ?t) :precondition (not (holding ?c ?t)) :effect (holding ?c ?t))
  (:action power_off :parameters (?u - unit) :precondition (powered ?u) :effect (not (powered ?u)))
  ; Keep this comment.
  (:action open
    :parameters (?c - crew ?u - unit ?t - wrench)
    :precondition (and (tethered ?c) (holding ?c ?t) (not (powered ?u)))
    :effect (opened ?u))
  (:action drain :parameters (?u - unit) :precondition (opened ?u) :effect (not (opened ?u)))
  (:action service :parameters (?u - unit) :precondition (drained ?u) :effect (serviced ?u)))
