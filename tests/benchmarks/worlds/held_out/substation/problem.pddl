(define (problem substation)
  (:domain hv_switching)
  (:objects
    hughes nair - staff
    control_building switchroom yard van - location
    feeder_1 feeder_2 feeder_3 north_line south_line - circuit
    feeder_1_cb feeder_2_cb feeder_3_cb north_cb south_cb - breaker
    north_bus_disconnector north_line_disconnector south_bus_disconnector
    south_line_disconnector - disconnector
    feeder_1_earth feeder_2_earth feeder_3_earth north_earth south_earth - earth_switch
    yard_gate - gate
    permit_101 permit_102 permit_103 - permit
    overcurrent_relay distance_relay buchholz_relay - relay
    t1 t2 - transformer
    north_red_bushing north_yellow_bushing north_blue_bushing south_red_bushing south_yellow_bushing
    south_blue_bushing - point
    lock_1 lock_2 lock_3 lock_4 - padlock
    caution_notice danger_notice - notice
    earth_lead_a earth_lead_b - portable_earth
    voltage_detector - detector
    proving_unit_1 - proving_unit
    operating_handle - handle
    insulation_tester_5kv - insulation_tester
    infrared_camera - thermal_camera
    feeder_1_vt_fuse feeder_2_vt_fuse spare_vt_fuse - fuse
    gate_key - key
    lint_free_cloth - cloth
    syringe_1 syringe_2 - syringe)
  (:init
    (present hughes control_building) (present nair control_building)
    (stored lock_1 control_building) (stored lock_2 control_building) (stored lock_3 control_building)
    (stored caution_notice control_building) (stored voltage_detector control_building)
    (stored proving_unit_1 control_building) (stored gate_key control_building)
    (stored spare_vt_fuse control_building) (stored lint_free_cloth control_building)
    (stored operating_handle switchroom)
    (stored earth_lead_a van) (stored earth_lead_b van) (stored insulation_tester_5kv van)
    (stored infrared_camera van) (stored syringe_1 van) (stored syringe_2 van)
    (installed feeder_1 switchroom) (installed feeder_2 switchroom) (installed feeder_3 switchroom)
    (installed feeder_1_cb switchroom) (installed feeder_2_cb switchroom) (installed feeder_3_cb switchroom)
    (installed feeder_1_earth switchroom) (installed feeder_2_earth switchroom)
    (installed feeder_3_earth switchroom) (installed overcurrent_relay switchroom)
    (installed north_line yard) (installed south_line yard) (installed north_cb yard)
    (installed south_cb yard) (installed north_bus_disconnector yard)
    (installed north_line_disconnector yard) (installed south_bus_disconnector yard)
    (installed south_line_disconnector yard) (installed north_earth yard) (installed south_earth yard)
    (installed yard_gate yard) (installed t1 yard) (installed t2 yard) (installed north_red_bushing yard)
    (installed north_yellow_bushing yard) (installed north_blue_bushing yard)
    (installed south_red_bushing yard) (installed south_yellow_bushing yard)
    (installed south_blue_bushing yard)
    (installed distance_relay control_building) (installed buchholz_relay control_building)
    (part_of feeder_1_cb feeder_1) (part_of feeder_1_earth feeder_1) (part_of feeder_2_cb feeder_2)
    (part_of feeder_2_earth feeder_2) (part_of feeder_3_cb feeder_3) (part_of feeder_3_earth feeder_3)
    (part_of north_cb north_line) (part_of north_earth north_line) (part_of north_red_bushing north_line)
    (part_of north_yellow_bushing north_line) (part_of north_blue_bushing north_line)
    (part_of south_cb south_line) (part_of south_earth south_line) (part_of south_red_bushing south_line)
    (part_of south_yellow_bushing south_line) (part_of south_blue_bushing south_line)
    (guards north_cb north_bus_disconnector) (guards north_cb north_line_disconnector)
    (guards south_cb south_bus_disconnector) (guards south_cb south_line_disconnector)
    (closed feeder_1_cb) (closed feeder_2_cb) (closed north_cb) (closed south_cb)
    (closed north_bus_disconnector) (closed north_line_disconnector) (closed south_bus_disconnector)
    (closed south_line_disconnector) (closed feeder_3_earth)
    (withdrawable feeder_1_cb) (withdrawable feeder_2_cb) (withdrawable feeder_3_cb)
    (spring_charged north_cb) (spring_charged south_cb) (spring_charged feeder_2_cb)
    (opens gate_key yard_gate)
    (racked_out feeder_3_cb) (on_local feeder_3_cb) (locked feeder_3_cb) (lock_on lock_4 feeder_3_cb)
    (notice_on danger_notice feeder_3_cb) (dead feeder_3) (earthed feeder_3) (under_permit feeder_3)
    (issued permit_103)
    (covers permit_101 feeder_1) (covers permit_102 north_line) (covers permit_103 feeder_3)
    (fuse_in feeder_1_vt_fuse feeder_1) (fuse_in feeder_2_vt_fuse feeder_2)
    (fuse_for feeder_1_vt_fuse feeder_1) (fuse_for spare_vt_fuse feeder_1)
    (fuse_for feeder_2_vt_fuse feeder_2) (fuse_for spare_vt_fuse feeder_2))
  (:goal (and)))
