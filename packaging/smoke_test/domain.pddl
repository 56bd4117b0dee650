; Direct reasoning gives up on this crossing, so a repair of it shows that the planner runs.
(define (domain ferry)
  (:requirements :strips :typing)
  (:types car quay)
  (:predicates (moored ?q - quay) (parked ?c - car ?q - quay) (aboard ?c - car) (empty))
  (:action sail
    :parameters (?from ?to - quay)
    :precondition (moored ?from)
    :effect (and (not (moored ?from)) (moored ?to)))
  (:action board
    :parameters (?c - car ?q - quay)
    :precondition (and (moored ?q) (parked ?c ?q) (empty))
    :effect (and (aboard ?c) (not (parked ?c ?q)) (not (empty))))
  (:action land
    :parameters (?c - car ?q - quay)
    :precondition (and (moored ?q) (aboard ?c))
    :effect (and (parked ?c ?q) (empty) (not (aboard ?c)))))
