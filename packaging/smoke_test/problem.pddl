(define (problem crossing) (:domain ferry)
  (:objects van taxi bus truck - car east west - quay)
  (:init (moored east) (empty) (parked van east) (parked taxi east) (parked bus east) (parked truck east))
  (:goal (and (parked van west) (parked taxi west) (parked bus west) (parked truck west))))
