(define (problem garage)
  (:domain auto-shop)
  (:objects
    hatchback van pickup - car
    forecourt - car-park
    bay-1 bay-2 - bay
    two-post-lift scissor-lift - lift
    tool-chest parts-shelf - bench
    waste-bin metal-skip - bin
    hatchback-front-left hatchback-front-right hatchback-rear-left hatchback-rear-right van-front-left
    van-front-right pickup-front-left pickup-rear-left - corner
    hatchback-wheel-fl hatchback-wheel-fr hatchback-wheel-rl hatchback-wheel-rr van-wheel-fl van-wheel-fr
    pickup-wheel-fl pickup-wheel-rl spare-wheel - wheel
    impact-gun-1 - impact-gun
    torque-wrench-1 - torque-wrench
    ratchet-1 - ratchet
    obd-scanner - scan-tool
    air-line-1 - air-line
    charger-1 - charger
    wind-back-tool - piston-tool
    drain-pan-1 drain-pan-2 - drain-pan
    hatchback-oil-filter new-oil-filter - oil-filter
    pickup-air-filter new-air-filter - air-filter
    spark-plug-1 spark-plug-2 new-spark-plug - spark-plug
    van-battery new-battery - battery
    van-pads-left van-pads-right new-pads-a new-pads-b - brake-pads
    engine-oil coolant brake-fluid screenwash - fluid
    hatchback-sump hatchback-washer-bottle van-brake-reservoir van-radiator pickup-radiator
    pickup-sump - reservoir
    hatchback-sump-plug pickup-radiator-plug pickup-sump-plug - plug
    van-negative van-positive pickup-negative pickup-positive - terminal)
  (:init
    (parked hatchback forecourt) (parked van forecourt) (parked pickup forecourt)
    (lift-in two-post-lift bay-1) (lift-in scissor-lift bay-2)
    (on-bench impact-gun-1 tool-chest) (on-bench torque-wrench-1 tool-chest) (on-bench ratchet-1 tool-chest)
    (on-bench obd-scanner tool-chest) (on-bench air-line-1 tool-chest) (on-bench charger-1 tool-chest)
    (on-bench wind-back-tool tool-chest) (on-bench drain-pan-1 tool-chest) (on-bench drain-pan-2 tool-chest)
    (on-bench spare-wheel parts-shelf) (on-bench new-oil-filter parts-shelf)
    (on-bench new-air-filter parts-shelf) (on-bench new-spark-plug parts-shelf)
    (on-bench new-battery parts-shelf) (on-bench new-pads-a parts-shelf) (on-bench new-pads-b parts-shelf)
    (corner-of hatchback-front-left hatchback) (corner-of hatchback-front-right hatchback)
    (corner-of hatchback-rear-left hatchback) (corner-of hatchback-rear-right hatchback)
    (corner-of van-front-left van) (corner-of van-front-right van) (corner-of pickup-front-left pickup)
    (corner-of pickup-rear-left pickup)
    (wheel-on hatchback-wheel-fl hatchback-front-left) (wheel-on hatchback-wheel-fr hatchback-front-right)
    (wheel-on hatchback-wheel-rl hatchback-rear-left) (wheel-on hatchback-wheel-rr hatchback-rear-right)
    (wheel-on van-wheel-fl van-front-left) (wheel-on van-wheel-fr van-front-right)
    (wheel-on pickup-wheel-fl pickup-front-left) (wheel-on pickup-wheel-rl pickup-rear-left)
    (reservoir-of hatchback-sump hatchback) (reservoir-of hatchback-washer-bottle hatchback)
    (reservoir-of van-brake-reservoir van) (reservoir-of van-radiator van)
    (reservoir-of pickup-radiator pickup) (reservoir-of pickup-sump pickup)
    (takes hatchback-sump engine-oil) (takes pickup-sump engine-oil) (takes van-radiator coolant)
    (takes pickup-radiator coolant) (takes van-brake-reservoir brake-fluid)
    (takes hatchback-washer-bottle screenwash)
    (full hatchback-sump) (full pickup-sump) (full van-radiator) (full pickup-radiator)
    (plug-of hatchback-sump-plug hatchback-sump) (plug-of pickup-radiator-plug pickup-radiator)
    (plug-of pickup-sump-plug pickup-sump) (plug-in hatchback-sump-plug) (plug-in pickup-radiator-plug)
    (plug-in pickup-sump-plug)
    (fitted hatchback-oil-filter hatchback) (fitted pickup-air-filter pickup) (fitted spark-plug-1 pickup)
    (fitted spark-plug-2 pickup) (fitted van-battery van)
    (suits hatchback-oil-filter hatchback) (suits new-oil-filter hatchback) (suits pickup-air-filter pickup)
    (suits new-air-filter pickup) (suits spark-plug-1 pickup) (suits spark-plug-2 pickup)
    (suits new-spark-plug pickup) (suits van-battery van) (suits new-battery van)
    (pads-on van-pads-left van-front-left) (pads-on van-pads-right van-front-right)
    (terminal-of van-negative van) (terminal-of van-positive van) (terminal-of pickup-negative pickup)
    (terminal-of pickup-positive pickup) (connected van-negative) (connected van-positive)
    (connected pickup-negative) (connected pickup-positive))
  (:goal (and)))
