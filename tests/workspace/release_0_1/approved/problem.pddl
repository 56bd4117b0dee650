(define (problem today) (:domain worksite)
  (:objects ann bob cy - crew
            wrench_1 wrench_2 - wrench
            driver_1 driver_2 - driver
            pump_1 pump_2 pump_3 - pump
            fan_1 fan_2 fan_3 - fan
            camera_1 - camera)
  (:init (inside ann) (inside bob) (inside cy) (cold pump_1) (cold fan_1) (cold fan_2)
         (powered pump_1) (powered pump_2) (powered pump_3) (powered fan_1) (powered fan_2) (powered fan_3))
  (:goal (and)))
