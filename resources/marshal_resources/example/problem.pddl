; An imaginary space station, on the morning after a coolant pump failed.
; It has a few mistakes in it on purpose, for Marshal to find.

(define (problem station)
  (:domain station_maintenance)

  (:objects
    commander - cabin_crew
    flight_engineer_1 - cabin_crew
    flight_engineer_2 - cabin_crew
    flight_engineer_3 - cabin_crew

    ev1 - spacewalker
    ev2 - spacewalker

    physics_lab - laboratory
    biology_lab - laboratory

    crew_quarters - habitat
    galley - habitat

    node_1 - node
    node_2 - node
    node_3 - node

    service_module - utility_module
    cargo_module - utility_module
    equipment_lock - utility_module

    crew_lock - airlock

    airlock_porch - hull_site
    lab_roof - hull_site
    service_module_aft - hull_site

    truss_centre - truss_site
    truss_port_inner - truss_site
    truss_port_outer - truss_site
    truss_starboard_inner - truss_site
    truss_starboard_outer - truss_site

    node_1_forward_hatch - hatch
    node_1_aft_hatch - hatch
    node_1_port_hatch - hatch
    node_1_starboard_hatch - hatch
    node_1_nadir_hatch - hatch
    node_2_port_hatch - hatch
    node_2_starboard_hatch - hatch
    node_3_forward_hatch - hatch
    node_3_aft_hatch - hatch
    crew_lock_hatch - hatch

    cold_loop_shutoff - hand_valve
    warm_loop_shutoff - hand_valve
    hab_loop_shutoff - hand_valve
    port_loop_shutoff - hand_valve
    starboard_loop_shutoff - hand_valve
    potable_main_shutoff - hand_valve
    waste_main_shutoff - hand_valve
    condensate_drain_shutoff - hand_valve
    oxygen_main_shutoff - hand_valve
    nitrogen_main_shutoff - hand_valve
    physics_exhaust_shutoff - hand_valve
    biology_exhaust_shutoff - hand_valve

    node_2_breaker_1 - breaker
    node_2_breaker_2 - breaker
    node_2_breaker_3 - breaker
    node_2_breaker_4 - breaker
    node_3_breaker_1 - breaker
    node_3_breaker_2 - breaker
    physics_breaker_1 - breaker
    biology_breaker_1 - breaker
    biology_breaker_2 - breaker
    node_3_breaker_3 - breaker
    node_3_breaker_4 - breaker
    node_3_breaker_5 - breaker
    node_1_breaker_1 - breaker
    service_breaker_1 - breaker
    node_1_breaker_2 - breaker
    node_3_breaker_6 - breaker
    node_3_breaker_7 - breaker
    node_3_breaker_8 - breaker
    node_3_breaker_9 - breaker
    service_breaker_2 - breaker
    node_1_breaker_3 - breaker
    node_1_breaker_4 - breaker
    physics_breaker_2 - breaker
    physics_breaker_3 - breaker
    biology_breaker_3 - breaker
    biology_breaker_4 - breaker
    node_1_breaker_5 - breaker
    node_1_breaker_6 - breaker
    node_2_breaker_5 - breaker
    node_2_breaker_6 - breaker
    service_breaker_3 - breaker
    service_breaker_4 - breaker
    node_2_breaker_7 - breaker
    service_breaker_5 - breaker
    node_2_breaker_8 - breaker
    service_breaker_6 - breaker
    node_1_breaker_7 - breaker
    physics_breaker_4 - breaker
    node_1_breaker_8 - breaker

    node_1_panel - power_panel
    node_2_panel - power_panel
    node_3_panel - power_panel
    physics_panel - power_panel
    biology_panel - power_panel
    service_panel - power_panel

    port_array - solar_array
    starboard_array - solar_array

    cold_loop_rack - thermal_rack
    warm_loop_rack - thermal_rack
    hab_loop_rack - thermal_rack

    physics_air_rack - air_rack
    biology_air_rack - air_rack
    quarters_air_rack - air_rack
    galley_air_rack - air_rack
    node_1_air_rack - air_rack
    service_air_rack - air_rack
    cargo_air_rack - air_rack
    gas_supply_rack - air_rack

    potable_rack - water_rack
    recovery_rack - water_rack
    condensate_rack - water_rack

    core_avionics_rack - avionics_rack
    forward_avionics_rack - avionics_rack
    aft_avionics_rack - avionics_rack

    furnace_rack - payload_rack
    combustion_rack - payload_rack
    freezer_rack - payload_rack
    glovebox_rack - payload_rack

    port_thermal_pallet - pallet
    port_battery_pallet - pallet
    starboard_thermal_pallet - pallet
    starboard_battery_pallet - pallet
    mast_pallet - pallet
    lab_roof_pallet - pallet
    porch_pallet - pallet

    suit_locker - locker
    safety_locker - locker
    lab_locker - locker
    hab_locker - locker
    truss_spares_locker - locker

    fluid_spares_bag - cargo_bag
    air_spares_bag - cargo_bag
    electrical_spares_bag - cargo_bag
    return_bag - cargo_bag
    trash_bag - cargo_bag

    main_toolbox - toolbox
    lab_toolbox - toolbox
    hab_toolbox - toolbox
    eva_toolbox - toolbox
    porch_toolbox - toolbox

    cold_loop - coolant_line
    warm_loop - coolant_line
    hab_loop - coolant_line
    port_loop - coolant_line
    starboard_loop - coolant_line

    potable_main - water_line
    waste_main - water_line
    condensate_drain - water_line

    oxygen_main - gas_line
    nitrogen_main - gas_line
    physics_exhaust - gas_line
    biology_exhaust - gas_line

    cold_loop_pump_a - coolant_pump
    cold_loop_pump_b - coolant_pump
    warm_loop_pump_a - coolant_pump
    warm_loop_pump_b - coolant_pump
    hab_loop_pump_a - coolant_pump
    hab_loop_pump_b - coolant_pump
    dispenser_pump - coolant_pump
    port_loop_pump - coolant_pump
    starboard_loop_pump - coolant_pump
    spare_coolant_pump - coolant_pump
    spare_ammonia_pump - coolant_pump

    potable_pump - water_pump
    waste_feed_pump - water_pump
    brine_pump - water_pump
    condensate_pump - water_pump
    spare_water_pump - water_pump

    furnace_vacuum_pump - vacuum_pump
    combustion_vacuum_pump - vacuum_pump
    freezer_vacuum_pump - vacuum_pump
    glovebox_vacuum_pump - vacuum_pump
    spare_vacuum_pump - vacuum_pump

    physics_cabin_fan - cabin_fan
    biology_cabin_fan - cabin_fan
    biology_standby_fan - cabin_fan
    quarters_cabin_fan - cabin_fan
    quarters_standby_fan - cabin_fan
    galley_cabin_fan - cabin_fan
    node_1_cabin_fan - cabin_fan
    service_cabin_fan - cabin_fan
    cargo_cabin_fan - cabin_fan
    glovebox_blower - cabin_fan
    spare_cabin_fan - cabin_fan

    furnace_fan - rack_fan
    combustion_fan - rack_fan
    freezer_fan - rack_fan
    core_avionics_fan - rack_fan
    forward_avionics_fan - rack_fan
    aft_avionics_fan - rack_fan
    spare_rack_fan - rack_fan

    cold_loop_check_valve_a - check_valve
    cold_loop_check_valve_b - check_valve
    warm_loop_check_valve_a - check_valve
    hab_loop_check_valve_a - check_valve
    hab_loop_check_valve_b - check_valve
    potable_check_valve - check_valve
    waste_feed_check_valve - check_valve
    condensate_check_valve - check_valve
    combustion_check_valve - check_valve
    glovebox_check_valve - check_valve
    port_loop_check_valve - check_valve
    starboard_loop_check_valve - check_valve
    spare_check_valve - check_valve

    cold_loop_relief_valve - relief_valve
    valve_7 - relief_valve
    warm_loop_relief_valve - relief_valve
    hab_loop_relief_valve - relief_valve
    waste_tank_relief_valve - relief_valve
    oxygen_relief_valve - relief_valve
    nitrogen_relief_valve - relief_valve
    port_loop_relief_valve - relief_valve
    starboard_loop_relief_valve - relief_valve
    spare_relief_valve - relief_valve

    dispenser_valve - solenoid_valve
    waste_dump_valve - solenoid_valve
    condensate_drain_valve - solenoid_valve
    oxygen_supply_valve - solenoid_valve
    nitrogen_supply_valve - solenoid_valve
    spare_gas_valve - solenoid_valve

    physics_dust_filter - dust_filter
    biology_dust_filter - dust_filter
    quarters_dust_filter - dust_filter
    galley_dust_filter - dust_filter
    node_1_dust_filter - dust_filter
    service_dust_filter - dust_filter
    cargo_dust_filter - dust_filter
    spare_dust_filter - dust_filter

    physics_charcoal_filter - charcoal_filter
    biology_charcoal_filter - charcoal_filter
    quarters_charcoal_filter - charcoal_filter
    galley_charcoal_filter - charcoal_filter
    service_charcoal_filter - charcoal_filter
    spare_charcoal_filter - charcoal_filter

    potable_prefilter - water_filter
    polishing_filter - water_filter
    waste_strainer - water_filter
    condensate_filter - water_filter
    separator_inlet_screen - water_filter
    spare_water_filter - water_filter

    potable_tank - water_tank
    waste_tank - water_tank
    condensate_tank - water_tank

    oxygen_tank_1 - gas_tank
    oxygen_tank_2 - gas_tank
    nitrogen_tank_1 - gas_tank
    nitrogen_tank_2 - gas_tank
    spare_oxygen_tank - gas_tank

    cold_loop_accumulator - accumulator
    warm_loop_accumulator - accumulator
    hab_loop_accumulator - accumulator
    port_loop_accumulator - accumulator
    starboard_loop_accumulator - accumulator

    cold_loop_heat_exchanger - heat_exchanger
    warm_loop_heat_exchanger - heat_exchanger
    hab_loop_heat_exchanger - heat_exchanger
    condenser - heat_exchanger
    furnace_cold_plate - heat_exchanger
    freezer_cold_plate - heat_exchanger

    cold_loop_pressure_sensor - pressure_sensor
    warm_loop_pressure_sensor - pressure_sensor
    hab_loop_pressure_sensor - pressure_sensor
    potable_pressure_sensor - pressure_sensor
    oxygen_pressure_sensor - pressure_sensor
    nitrogen_pressure_sensor - pressure_sensor
    port_loop_pressure_sensor - pressure_sensor
    starboard_loop_pressure_sensor - pressure_sensor
    spare_pressure_sensor - pressure_sensor

    cold_loop_temperature_sensor - temperature_sensor
    warm_loop_temperature_sensor - temperature_sensor
    hab_loop_temperature_sensor - temperature_sensor
    condenser_outlet_probe - temperature_sensor
    furnace_temperature_sensor - temperature_sensor
    freezer_temperature_sensor - temperature_sensor

    cold_loop_flow_sensor - flow_sensor
    warm_loop_flow_sensor - flow_sensor
    hab_loop_flow_sensor - flow_sensor
    dispenser_flow_sensor - flow_sensor
    brine_flow_sensor - flow_sensor
    port_loop_flow_sensor - flow_sensor
    hab_loop_flow_sensr - flow_sensor

    physics_co2_sensor - gas_sensor
    biology_co2_sensor - gas_sensor
    biology_o2_sensor - gas_sensor
    quarters_co2_sensor - gas_sensor
    quarters_o2_sensor - gas_sensor
    node_1_co2_sensor - gas_sensor
    cargo_bay_alarm_head - gas_sensor

    physics_smoke_sensor - smoke_sensor
    biology_smoke_sensor - smoke_sensor
    quarters_smoke_sensor - smoke_sensor
    galley_smoke_sensor - smoke_sensor
    node_1_smoke_sensor - smoke_sensor
    service_smoke_sensor - smoke_sensor
    spare_smoke_sensor - smoke_sensor

    command_computer - computer
    life_support_computer - computer
    thermal_computer - computer
    payload_computer - computer
    power_computer - computer
    standby_computer - computer
    spare_computer - computer

    core_switch - network_switch
    forward_switch - network_switch
    aft_switch - network_switch

    high_gain_antenna - antenna
    voice_antenna_1 - antenna
    voice_antenna_2 - antenna
    suit_radio_antenna - antenna
    spare_voice_antenna - antenna

    port_truss_camera - video_camera
    starboard_truss_camera - video_camera
    lab_roof_camera - video_camera
    porch_camera - video_camera
    spare_video_camera - video_camera

    port_battery_1 - battery
    port_battery_2 - battery
    port_battery_3 - battery
    starboard_battery_1 - battery
    starboard_battery_2 - battery
    starboard_battery_3 - battery
    spare_battery - battery

    physics_light - cabin_light
    biology_light - cabin_light
    quarters_light - cabin_light
    galley_light - cabin_light
    node_1_light - cabin_light
    service_light - cabin_light
    cargo_light - cabin_light
    spare_cabin_light - cabin_light

    port_floodlight - floodlight
    starboard_floodlight - floodlight
    mast_floodlight - floodlight
    porch_floodlight - floodlight
    spare_floodlight - floodlight

    ratchet_1 - ratchet
    ratchet_2 - ratchet
    ratchet_3 - ratchet
    ratchet_4 - ratchet
    ratchet_5 - ratchet
    ratchet_6 - ratchet

    power_driver_1 - power_driver
    power_driver_2 - power_driver
    power_driver_3 - power_driver

    torque_wrench_1 - torque_wrench
    torque_wrench_2 - torque_wrench
    torque_wrench_3 - torque_wrench
    click_wrench_small - torque_wrench
    torque_wrench_5 - torque_wrench
    torque_wrench_6 - torque_wrench

    multimeter_1 - multimeter
    multimeter_2 - multimeter
    multimeter_3 - multimeter

    moisture_detector_1 - leak_detector
    moisture_detector_2 - leak_detector
    ultrasonic_leak_detector - leak_detector
    ammonia_detector - leak_detector

    pressure_calibrator - calibrator
    span_gas_kit - calibrator
    dry_block_calibrator - calibrator

    borescope_1 - borescope
    borescope_2 - borescope

    cabin_camera - still_camera
    lab_camera - still_camera
    eva_camera - still_camera

    coolant_vent_hose - vent_hose
    water_vent_hose - vent_hose
    waste_vent_hose - vent_hose
    gas_vent_hose - vent_hose
    ammonia_vent_hose - vent_hose

    lab_vacuum_cleaner - vacuum_cleaner
    hab_vacuum_cleaner - vacuum_cleaner

    safety_tether_1 - safety_tether
    safety_tether_2 - safety_tether
    safety_tether_3 - safety_tether
    safety_tether_4 - safety_tether

    equipment_tether_1 - equipment_tether
    equipment_tether_2 - equipment_tether
    equipment_tether_3 - equipment_tether
    equipment_tether_4 - equipment_tether

    coolant_seal_kit - seal_kit
    water_seal_kit - seal_kit
    gas_seal_kit - seal_kit

    fan_grease - lubricant
    vacuum_grease - lubricant

    goggles_1 - goggles
    goggles_2 - goggles
    goggles_3 - goggles
    goggles_4 - goggles

    dust_mask_1 - dust_mask
    dust_mask_2 - dust_mask
    dust_mask_3 - dust_mask

    gloves_1 - gloves
    gloves_2 - gloves
    gloves_3 - gloves
    gloves_4 - gloves

    spacesuit_1 - spacesuit
    spacesuit_2 - spacesuit

    coolant_water - fluid
    ammonia - fluid
    potable_water - fluid
    waste_water - fluid
    condensate - fluid
    oxygen - fluid
    nitrogen - fluid
    exhaust_gas - fluid

    dust - contaminant
    microbes - contaminant
    trace_organics - contaminant
    sediment - contaminant

    pressure - quantity
    temperature - quantity
    flow_rate - quantity
    carbon_dioxide_level - quantity
    oxygen_level - quantity
    smoke_density - quantity
    voltage - quantity
    resistance - quantity

    hex_4mm - bolt_size
    hex_6mm - bolt_size
    hex_8mm - bolt_size
    hex_11mm - bolt_size

    s_band - radio_band
    ku_band - radio_band
    uhf_band - radio_band

    cargo_item_114 - object
    cargo_item_115 - object
    cargo_item_121 - object
    splash_goggles - object
  )

  (:init
    ; The crew
    (crew_at commander node_1)
    (crew_at flight_engineer_1 node_1)
    (crew_at flight_engineer_2 physics_lab)
    (crew_at flight_engineer_3 node_3)
    (crew_at ev1 equipment_lock)
    (crew_at ev2 equipment_lock)

    ; Hatches
    (joins node_1_forward_hatch node_1 node_2)
    (joins node_1_forward_hatch node_2 node_1)
    (hatch_open node_1_forward_hatch)
    (joins node_1_aft_hatch node_1 service_module)
    (joins node_1_aft_hatch service_module node_1)
    (hatch_open node_1_aft_hatch)
    (joins node_1_port_hatch node_1 node_3)
    (joins node_1_port_hatch node_3 node_1)
    (hatch_open node_1_port_hatch)
    (joins node_1_starboard_hatch node_1 equipment_lock)
    (joins node_1_starboard_hatch equipment_lock node_1)
    (hatch_open node_1_starboard_hatch)
    (joins node_1_nadir_hatch node_1 cargo_module)
    (joins node_1_nadir_hatch cargo_module node_1)
    (joins node_2_port_hatch node_2 physics_lab)
    (joins node_2_port_hatch physics_lab node_2)
    (hatch_open node_2_port_hatch)
    (joins node_2_starboard_hatch node_2 biology_lab)
    (joins node_2_starboard_hatch biology_lab node_2)
    (hatch_open node_2_starboard_hatch)
    (joins node_3_forward_hatch node_3 galley)
    (joins node_3_forward_hatch galley node_3)
    (hatch_open node_3_forward_hatch)
    (joins node_3_aft_hatch node_3 crew_quarters)
    (joins node_3_aft_hatch crew_quarters node_3)
    (joins crew_lock_hatch equipment_lock crew_lock)
    (joins crew_lock_hatch crew_lock equipment_lock)

    ; Paths outside
    (opens_onto crew_lock airlock_porch)
    (handrail_path airlock_porch truss_centre)
    (handrail_path truss_centre airlock_porch)
    (handrail_path airlock_porch service_module_aft)
    (handrail_path service_module_aft airlock_porch)
    (handrail_path truss_centre lab_roof)
    (handrail_path lab_roof truss_centre)
    (handrail_path truss_centre truss_port_inner)
    (handrail_path truss_port_inner truss_centre)
    (handrail_path truss_port_inner truss_port_outer)
    (handrail_path truss_port_outer truss_port_inner)
    (handrail_path truss_centre truss_starboard_inner)
    (handrail_path truss_starboard_inner truss_centre)
    (handrail_path truss_starboard_inner truss_starboard_outer)
    (handrail_path truss_starboard_outer truss_starboard_inner)

    ; Power panels
    (located_in node_1_panel node_1)
    (located_in node_2_panel node_2)
    (located_in node_3_panel node_3)
    (located_in physics_panel physics_lab)
    (located_in biology_panel biology_lab)
    (located_in service_panel service_module)
    (located_in port_array truss_port_outer)
    (located_in starboard_array truss_starboard_outer)

    ; Lines, and the hand valves that shut them off
    (carries cold_loop coolant_water)
    (shuts_off cold_loop_shutoff cold_loop)
    (located_in cold_loop_shutoff node_2)
    (carries warm_loop coolant_water)
    (shuts_off warm_loop_shutoff warm_loop)
    (located_in warm_loop_shutoff node_2)
    (carries hab_loop coolant_water)
    (shuts_off hab_loop_shutoff hab_loop)
    (located_in hab_loop_shutoff node_3)
    (carries port_loop ammonia)
    (shuts_off port_loop_shutoff port_loop)
    (located_in port_loop_shutoff truss_port_inner)
    (carries starboard_loop ammonia)
    (shuts_off starboard_loop_shutoff starboard_loop)
    (located_in starboard_loop_shutoff truss_starboard_inner)
    (carries potable_main potable_water)
    (shuts_off potable_main_shutoff potable_main)
    (located_in potable_main_shutoff node_3)
    (carries waste_main waste_water)
    (shuts_off waste_main_shutoff waste_main)
    (located_in waste_main_shutoff node_3)
    (carries condensate_drain condensate)
    (shuts_off condensate_drain_shutoff condensate_drain)
    (located_in condensate_drain_shutoff service_module)
    (carries oxygen_main oxygen)
    (shuts_off oxygen_main_shutoff oxygen_main)
    (located_in oxygen_main_shutoff equipment_lock)
    (carries nitrogen_main nitrogen)
    (shuts_off nitrogen_main_shutoff nitrogen_main)
    (located_in nitrogen_main_shutoff equipment_lock)
    (carries physics_exhaust exhaust_gas)
    (shuts_off physics_exhaust_shutoff physics_exhaust)
    (located_in physics_exhaust_shutoff physics_lab)
    (carries biology_exhaust exhaust_gas)
    (shuts_off biology_exhaust_shutoff biology_exhaust)
    (located_in biology_exhaust_shutoff biology_lab)

    ; The cold loop cools the laboratories. Its prime pump has failed.
    (located_in cold_loop_rack node_2)
    (runs_through cold_loop cold_loop_rack)
    (on_panel node_2_breaker_1 node_2_panel)
    (feeds node_2_breaker_1 cold_loop_rack)
    (energised node_2_breaker_1)
    (on_panel node_2_breaker_2 node_2_panel)
    (feeds node_2_breaker_2 cold_loop_rack)
    (energised node_2_breaker_2)

    (installed_in cold_loop_pump_a cold_loop_rack)
    (fastened_with cold_loop_pump_a hex_8mm)
    (bolted cold_loop_pump_a)
    (torqued cold_loop_pump_a)
    (powered_by cold_loop_pump_a node_2_breaker_1)
    (power_mated cold_loop_pump_a)
    (plumbed_to cold_loop_pump_a cold_loop)
    (fluid_mated cold_loop_pump_a)
    (circulates cold_loop_pump_a coolant_water)
    (commanded_by cold_loop_pump_a thermal_computer)
    (failed cold_loop_pump_a)

    (installed_in cold_loop_check_valve_a cold_loop_rack)
    (fastened_with cold_loop_check_valve_a hex_6mm)
    (bolted cold_loop_check_valve_a)
    (torqued cold_loop_check_valve_a)
    (plumbed_to cold_loop_check_valve_a cold_loop)
    (fluid_mated cold_loop_check_valve_a)
    (stops_backflow_into cold_loop_check_valve_a cold_loop_pump_a)

    (installed_in cold_loop_pump_b cold_loop_rack)
    (fastened_with cold_loop_pump_b hex_8mm)
    (bolted cold_loop_pump_b)
    (torqued cold_loop_pump_b)
    (powered_by cold_loop_pump_b node_2_breaker_2)
    (power_mated cold_loop_pump_b)
    (plumbed_to cold_loop_pump_b cold_loop)
    (fluid_mated cold_loop_pump_b)
    (circulates cold_loop_pump_b coolant_water)
    (commanded_by cold_loop_pump_b thermal_computer)
    (backs_up cold_loop_pump_b cold_loop_pump_a)

    (installed_in cold_loop_check_valve_b cold_loop_rack)
    (fastened_with cold_loop_check_valve_b hex_6mm)
    (bolted cold_loop_check_valve_b)
    (torqued cold_loop_check_valve_b)
    (plumbed_to cold_loop_check_valve_b cold_loop)
    (fluid_mated cold_loop_check_valve_b)
    (stops_backflow_into cold_loop_check_valve_b cold_loop_pump_b)
    (inspected cold_loop_check_valve_b)

    (installed_in cold_loop_accumulator cold_loop_rack)
    (fastened_with cold_loop_accumulator hex_8mm)
    (bolted cold_loop_accumulator)
    (torqued cold_loop_accumulator)
    (plumbed_to cold_loop_accumulator cold_loop)
    (fluid_mated cold_loop_accumulator)
    (stores cold_loop_accumulator coolant_water)
    (cushions cold_loop_accumulator cold_loop_pump_a)

    (installed_in cold_loop_relief_valve cold_loop_rack)
    (fastened_with cold_loop_relief_valve hex_6mm)
    (bolted cold_loop_relief_valve)
    (torqued cold_loop_relief_valve)
    (plumbed_to cold_loop_relief_valve cold_loop)
    (fluid_mated cold_loop_relief_valve)
    (relieves cold_loop_relief_valve cold_loop_accumulator)

    (installed_in cold_loop_pressure_sensor cold_loop_rack)
    (fastened_with cold_loop_pressure_sensor hex_4mm)
    (bolted cold_loop_pressure_sensor)
    (torqued cold_loop_pressure_sensor)
    (powered_by cold_loop_pressure_sensor node_2_breaker_1)
    (power_mated cold_loop_pressure_sensor)
    (plumbed_to cold_loop_pressure_sensor cold_loop)
    (fluid_mated cold_loop_pressure_sensor)
    (reports_to cold_loop_pressure_sensor thermal_computer)
    (measures cold_loop_pressure_sensor pressure)
    (watches cold_loop_pressure_sensor cold_loop_accumulator)
    (calibrated cold_loop_pressure_sensor)

    (installed_in cold_loop_flow_sensor cold_loop_rack)
    (fastened_with cold_loop_flow_sensor hex_4mm)
    (bolted cold_loop_flow_sensor)
    (torqued cold_loop_flow_sensor)
    (powered_by cold_loop_flow_sensor node_2_breaker_2)
    (power_mated cold_loop_flow_sensor)
    (plumbed_to cold_loop_flow_sensor cold_loop)
    (fluid_mated cold_loop_flow_sensor)
    (reports_to cold_loop_flow_sensor thermal_computer)
    (measures cold_loop_flow_sensor flow_rate)
    (watches cold_loop_flow_sensor cold_loop_pump_a)
    (inspected cold_loop_flow_sensor)

    (installed_in cold_loop_heat_exchanger cold_loop_rack)
    (fastened_with cold_loop_heat_exchanger hex_8mm)
    (bolted cold_loop_heat_exchanger)
    (torqued cold_loop_heat_exchanger)
    (plumbed_to cold_loop_heat_exchanger cold_loop)
    (fluid_mated cold_loop_heat_exchanger)
    (rejects_heat_to cold_loop_heat_exchanger port_loop)

    (installed_in cold_loop_temperature_sensor cold_loop_rack)
    (fastened_with cold_loop_temperature_sensor hex_4mm)
    (bolted cold_loop_temperature_sensor)
    (torqued cold_loop_temperature_sensor)
    (powered_by cold_loop_temperature_sensor node_2_breaker_1)
    (power_mated cold_loop_temperature_sensor)
    (reports_to cold_loop_temperature_sensor thermal_computer)
    (measures cold_loop_temperature_sensor temperature)
    (watches cold_loop_temperature_sensor cold_loop_heat_exchanger)
    (calibrated cold_loop_temperature_sensor)

    ; The warm loop cools the avionics
    (located_in warm_loop_rack node_2)
    (runs_through warm_loop warm_loop_rack)
    (on_panel node_2_breaker_3 node_2_panel)
    (feeds node_2_breaker_3 warm_loop_rack)
    (energised node_2_breaker_3)
    (on_panel node_2_breaker_4 node_2_panel)
    (feeds node_2_breaker_4 warm_loop_rack)
    (energised node_2_breaker_4)

    (installed_in warm_loop_pump_a warm_loop_rack)
    (fastened_with warm_loop_pump_a hex_8mm)
    (bolted warm_loop_pump_a)
    (torqued warm_loop_pump_a)
    (powered_by warm_loop_pump_a node_2_breaker_3)
    (power_mated warm_loop_pump_a)
    (plumbed_to warm_loop_pump_a warm_loop)
    (fluid_mated warm_loop_pump_a)
    (circulates warm_loop_pump_a coolant_water)
    (commanded_by warm_loop_pump_a thermal_computer)
    (inspected warm_loop_pump_a)

    (installed_in warm_loop_check_valve_a warm_loop_rack)
    (fastened_with warm_loop_check_valve_a hex_6mm)
    (bolted warm_loop_check_valve_a)
    (torqued warm_loop_check_valve_a)
    (plumbed_to warm_loop_check_valve_a warm_loop)
    (fluid_mated warm_loop_check_valve_a)
    (stops_backflow_into warm_loop_check_valve_a warm_loop_pump_a)

    (installed_in warm_loop_pump_b warm_loop_rack)
    (fastened_with warm_loop_pump_b hex_8mm)
    (bolted warm_loop_pump_b)
    (torqued warm_loop_pump_b)
    (powered_by warm_loop_pump_b node_2_breaker_4)
    (power_mated warm_loop_pump_b)
    (plumbed_to warm_loop_pump_b warm_loop)
    (fluid_mated warm_loop_pump_b)
    (circulates warm_loop_pump_b coolant_water)
    (commanded_by warm_loop_pump_b thermal_computer)
    (backs_up warm_loop_pump_b warm_loop_pump_a)

    (installed_in valve_7 warm_loop_rack)
    (fastened_with valve_7 hex_6mm)
    (bolted valve_7)
    (torqued valve_7)
    (plumbed_to valve_7 warm_loop)
    (fluid_mated valve_7)
    (stops_backflow_into valve_7 warm_loop_pump_b)
    (inspected valve_7)

    (installed_in warm_loop_accumulator warm_loop_rack)
    (fastened_with warm_loop_accumulator hex_8mm)
    (bolted warm_loop_accumulator)
    (torqued warm_loop_accumulator)
    (plumbed_to warm_loop_accumulator warm_loop)
    (fluid_mated warm_loop_accumulator)
    (stores warm_loop_accumulator coolant_water)
    (cushions warm_loop_accumulator warm_loop_pump_a)

    (installed_in warm_loop_relief_valve warm_loop_rack)
    (fastened_with warm_loop_relief_valve hex_6mm)
    (bolted warm_loop_relief_valve)
    (torqued warm_loop_relief_valve)
    (plumbed_to warm_loop_relief_valve warm_loop)
    (fluid_mated warm_loop_relief_valve)
    (relieves warm_loop_relief_valve warm_loop_accumulator)

    (installed_in warm_loop_pressure_sensor warm_loop_rack)
    (fastened_with warm_loop_pressure_sensor hex_4mm)
    (bolted warm_loop_pressure_sensor)
    (torqued warm_loop_pressure_sensor)
    (powered_by warm_loop_pressure_sensor node_2_breaker_3)
    (power_mated warm_loop_pressure_sensor)
    (plumbed_to warm_loop_pressure_sensor warm_loop)
    (fluid_mated warm_loop_pressure_sensor)
    (reports_to warm_loop_pressure_sensor thermal_computer)
    (measures warm_loop_pressure_sensor pressure)
    (watches warm_loop_pressure_sensor warm_loop_accumulator)

    (installed_in warm_loop_flow_sensor warm_loop_rack)
    (fastened_with warm_loop_flow_sensor hex_4mm)
    (bolted warm_loop_flow_sensor)
    (torqued warm_loop_flow_sensor)
    (powered_by warm_loop_flow_sensor node_2_breaker_4)
    (power_mated warm_loop_flow_sensor)
    (plumbed_to warm_loop_flow_sensor warm_loop)
    (fluid_mated warm_loop_flow_sensor)
    (reports_to warm_loop_flow_sensor thermal_computer)
    (measures warm_loop_flow_sensor flow_rate)
    (watches warm_loop_flow_sensor warm_loop_pump_a)
    (calibrated warm_loop_flow_sensor)

    (installed_in warm_loop_heat_exchanger warm_loop_rack)
    (fastened_with warm_loop_heat_exchanger hex_8mm)
    (bolted warm_loop_heat_exchanger)
    (torqued warm_loop_heat_exchanger)
    (plumbed_to warm_loop_heat_exchanger warm_loop)
    (fluid_mated warm_loop_heat_exchanger)
    (rejects_heat_to warm_loop_heat_exchanger starboard_loop)

    (installed_in warm_loop_temperature_sensor warm_loop_rack)
    (fastened_with warm_loop_temperature_sensor hex_4mm)
    (bolted warm_loop_temperature_sensor)
    (torqued warm_loop_temperature_sensor)
    (powered_by warm_loop_temperature_sensor node_2_breaker_3)
    (power_mated warm_loop_temperature_sensor)
    (reports_to warm_loop_temperature_sensor thermal_computer)
    (measures warm_loop_temperature_sensor temperature)
    (watches warm_loop_temperature_sensor warm_loop_heat_exchanger)
    (calibrated warm_loop_temperature_sensor)

    ; The habitation loop
    (located_in hab_loop_rack node_3)
    (runs_through hab_loop hab_loop_rack)
    (on_panel node_3_breaker_1 node_3_panel)
    (feeds node_3_breaker_1 hab_loop_rack)
    (energised node_3_breaker_1)
    (on_panel node_3_breaker_2 node_3_panel)
    (feeds node_3_breaker_2 hab_loop_rack)
    (energised node_3_breaker_2)

    (installed_in hab_loop_pump_a hab_loop_rack)
    (fastened_with hab_loop_pump_a hex_8mm)
    (bolted hab_loop_pump_a)
    (torqued hab_loop_pump_a)
    (powered_by hab_loop_pump_a node_3_breaker_1)
    (power_mated hab_loop_pump_a)
    (plumbed_to hab_loop_pump_a hab_loop)
    (fluid_mated hab_loop_pump_a)
    (circulates hab_loop_pump_a coolant_water)
    (commanded_by hab_loop_pump_a thermal_computer)

    (installed_in hab_loop_check_valve_a hab_loop_rack)
    (fastened_with hab_loop_check_valve_a hex_6mm)
    (bolted hab_loop_check_valve_a)
    (torqued hab_loop_check_valve_a)
    (plumbed_to hab_loop_check_valve_a hab_loop)
    (fluid_mated hab_loop_check_valve_a)
    (stops_backflow_into hab_loop_check_valve_a hab_loop_pump_a)

    (installed_in hab_loop_pump_b hab_loop_rack)
    (fastened_with hab_loop_pump_b hex_8mm)
    (bolted hab_loop_pump_b)
    (torqued hab_loop_pump_b)
    (powered_by hab_loop_pump_b node_3_breaker_2)
    (power_mated hab_loop_pump_b)
    (plumbed_to hab_loop_pump_b hab_loop)
    (fluid_mated hab_loop_pump_b)
    (circulates hab_loop_pump_b coolant_water)
    (commanded_by hab_loop_pump_b thermal_computer)
    (backs_up hab_loop_pump_b hab_loop_pump_a)
    (inspected hab_loop_pump_b)

    (installed_in hab_loop_check_valve_b hab_loop_rack)
    (fastened_with hab_loop_check_valve_b hex_6mm)
    (bolted hab_loop_check_valve_b)
    (torqued hab_loop_check_valve_b)
    (plumbed_to hab_loop_check_valve_b hab_loop)
    (fluid_mated hab_loop_check_valve_b)
    (stops_backflow_into hab_loop_check_valve_b hab_loop_pump_b)
    (inspected hab_loop_check_valve_b)

    (installed_in hab_loop_accumulator hab_loop_rack)
    (fastened_with hab_loop_accumulator hex_8mm)
    (bolted hab_loop_accumulator)
    (torqued hab_loop_accumulator)
    (plumbed_to hab_loop_accumulator hab_loop)
    (fluid_mated hab_loop_accumulator)
    (stores hab_loop_accumulator coolant_water)
    (cushions hab_loop_accumulator hab_loop_pump_a)

    (installed_in hab_loop_relief_valve hab_loop_rack)
    (fastened_with hab_loop_relief_valve hex_6mm)
    (bolted hab_loop_relief_valve)
    (torqued hab_loop_relief_valve)
    (plumbed_to hab_loop_relief_valve hab_loop)
    (fluid_mated hab_loop_relief_valve)
    (relieves hab_loop_relief_valve hab_loop_accumulator)

    (installed_in hab_loop_pressure_sensor hab_loop_rack)
    (fastened_with hab_loop_pressure_sensor hex_4mm)
    (bolted hab_loop_pressure_sensor)
    (torqued hab_loop_pressure_sensor)
    (powered_by hab_loop_pressure_sensor node_3_breaker_1)
    (power_mated hab_loop_pressure_sensor)
    (plumbed_to hab_loop_pressure_sensor hab_loop)
    (fluid_mated hab_loop_pressure_sensor)
    (reports_to hab_loop_pressure_sensor thermal_computer)
    (measures hab_loop_pressure_sensor pressure)
    (watches hab_loop_pressure_sensor hab_loop_accumulator)
    (calibrated hab_loop_pressure_sensor)

    (installed_in hab_loop_flow_sensor hab_loop_rack)
    (fastened_with hab_loop_flow_sensor hex_4mm)
    (bolted hab_loop_flow_sensor)
    (torqued hab_loop_flow_sensor)
    (powered_by hab_loop_flow_sensor node_3_breaker_2)
    (power_mated hab_loop_flow_sensor)
    (plumbed_to hab_loop_flow_sensor hab_loop)
    (fluid_mated hab_loop_flow_sensor)
    (reports_to hab_loop_flow_sensor thermal_computer)
    (measures hab_loop_flow_sensor flow_rate)
    (watches hab_loop_flow_sensor hab_loop_pump_a)

    (installed_in hab_loop_heat_exchanger hab_loop_rack)
    (fastened_with hab_loop_heat_exchanger hex_8mm)
    (bolted hab_loop_heat_exchanger)
    (torqued hab_loop_heat_exchanger)
    (plumbed_to hab_loop_heat_exchanger hab_loop)
    (fluid_mated hab_loop_heat_exchanger)
    (rejects_heat_to hab_loop_heat_exchanger port_loop)

    (installed_in hab_loop_temperature_sensor hab_loop_rack)
    (fastened_with hab_loop_temperature_sensor hex_4mm)
    (bolted hab_loop_temperature_sensor)
    (torqued hab_loop_temperature_sensor)
    (powered_by hab_loop_temperature_sensor node_3_breaker_1)
    (power_mated hab_loop_temperature_sensor)
    (reports_to hab_loop_temperature_sensor thermal_computer)
    (measures hab_loop_temperature_sensor temperature)
    (watches hab_loop_temperature_sensor hab_loop_heat_exchanger)
    (inspected hab_loop_temperature_sensor)

    (installed_in hab_loop_flow_sensr hab_loop_rack)
    (fastened_with hab_loop_flow_sensr hex_4mm)
    (bolted hab_loop_flow_sensr)
    (torqued hab_loop_flow_sensr)
    (powered_by hab_loop_flow_sensr node_3_breaker_2)
    (power_mated hab_loop_flow_sensr)
    (plumbed_to hab_loop_flow_sensr hab_loop)
    (fluid_mated hab_loop_flow_sensr)
    (reports_to hab_loop_flow_sensr thermal_computer)
    (measures hab_loop_flow_sensr flow_rate)
    (watches hab_loop_flow_sensr hab_loop_pump_a)

    ; Air and light in physics_lab
    (located_in physics_air_rack physics_lab)
    (on_panel physics_breaker_1 physics_panel)
    (feeds physics_breaker_1 physics_air_rack)
    (energised physics_breaker_1)

    (installed_in physics_cabin_fan physics_air_rack)
    (fastened_with physics_cabin_fan hex_6mm)
    (bolted physics_cabin_fan)
    (torqued physics_cabin_fan)
    (powered_by physics_cabin_fan physics_breaker_1)
    (power_mated physics_cabin_fan)
    (commanded_by physics_cabin_fan life_support_computer)
    (ventilates physics_cabin_fan physics_lab)
    (inspected physics_cabin_fan)

    (installed_in physics_dust_filter physics_air_rack)
    (fastened_with physics_dust_filter hex_4mm)
    (bolted physics_dust_filter)
    (torqued physics_dust_filter)
    (traps physics_dust_filter dust)
    (upstream_of physics_dust_filter physics_cabin_fan)
    (clogged physics_dust_filter)

    (installed_in physics_charcoal_filter physics_air_rack)
    (fastened_with physics_charcoal_filter hex_4mm)
    (bolted physics_charcoal_filter)
    (torqued physics_charcoal_filter)
    (traps physics_charcoal_filter trace_organics)
    (scrubs physics_charcoal_filter physics_lab)

    (installed_in physics_smoke_sensor physics_air_rack)
    (fastened_with physics_smoke_sensor hex_4mm)
    (bolted physics_smoke_sensor)
    (torqued physics_smoke_sensor)
    (powered_by physics_smoke_sensor physics_breaker_1)
    (power_mated physics_smoke_sensor)
    (reports_to physics_smoke_sensor life_support_computer)
    (measures physics_smoke_sensor smoke_density)
    (samples_air_in physics_smoke_sensor physics_lab)
    (trips physics_smoke_sensor physics_cabin_fan)
    (calibrated physics_smoke_sensor)

    (installed_in physics_co2_sensor physics_air_rack)
    (fastened_with physics_co2_sensor hex_4mm)
    (bolted physics_co2_sensor)
    (torqued physics_co2_sensor)
    (powered_by physics_co2_sensor physics_breaker_1)
    (power_mated physics_co2_sensor)
    (reports_to physics_co2_sensor life_support_computer)
    (samples_air_in physics_co2_sensor physics_lab)
    (measures physics_co2_sensor carbon_dioxide_level)
    (calibrated physics_co2_sensor)

    (installed_in physics_light physics_air_rack)
    (fastened_with physics_light hex_4mm)
    (bolted physics_light)
    (torqued physics_light)
    (powered_by physics_light physics_breaker_1)
    (power_mated physics_light)
    (illuminates physics_light physics_lab)

    ; Air and light in biology_lab
    (located_in biology_air_rack biology_lab)
    (on_panel biology_breaker_1 biology_panel)
    (feeds biology_breaker_1 biology_air_rack)
    (energised biology_breaker_1)
    (on_panel biology_breaker_2 biology_panel)
    (feeds biology_breaker_2 biology_air_rack)
    (energised biology_breaker_2)

    (installed_in biology_cabin_fan biology_air_rack)
    (fastened_with biology_cabin_fan hex_6mm)
    (bolted biology_cabin_fan)
    (torqued biology_cabin_fan)
    (powered_by biology_cabin_fan biology_breaker_1)
    (power_mated biology_cabin_fan)
    (commanded_by biology_cabin_fan life_support_computer)
    (ventilates biology_cabin_fan biology_lab)

    (installed_in biology_standby_fan biology_air_rack)
    (fastened_with biology_standby_fan hex_6mm)
    (bolted biology_standby_fan)
    (torqued biology_standby_fan)
    (powered_by biology_standby_fan biology_breaker_2)
    (power_mated biology_standby_fan)
    (commanded_by biology_standby_fan life_support_computer)
    (ventilates biology_standby_fan biology_lab)
    (backs_up biology_standby_fan biology_cabin_fan)

    (installed_in biology_dust_filter biology_air_rack)
    (fastened_with biology_dust_filter hex_4mm)
    (bolted biology_dust_filter)
    (torqued biology_dust_filter)
    (traps biology_dust_filter dust)
    (upstream_of biology_dust_filter biology_cabin_fan)
    (traps biology_dust_filter microbes)

    (installed_in biology_charcoal_filter biology_air_rack)
    (fastened_with biology_charcoal_filter hex_4mm)
    (bolted biology_charcoal_filter)
    (torqued biology_charcoal_filter)
    (traps biology_charcoal_filter trace_organics)
    (scrubs biology_charcoal_filter biology_lab)

    (installed_in biology_smoke_sensor biology_air_rack)
    (fastened_with biology_smoke_sensor hex_4mm)
    (bolted biology_smoke_sensor)
    (torqued biology_smoke_sensor)
    (powered_by biology_smoke_sensor biology_breaker_1)
    (power_mated biology_smoke_sensor)
    (reports_to biology_smoke_sensor life_support_computer)
    (measures biology_smoke_sensor smoke_density)
    (samples_air_in biology_smoke_sensor biology_lab)
    (trips biology_smoke_sensor biology_cabin_fan)
    (failed biology_smoke_sensor)
    (calibrated biology_smoke_sensor)

    (installed_in biology_co2_sensor biology_air_rack)
    (fastened_with biology_co2_sensor hex_4mm)
    (bolted biology_co2_sensor)
    (torqued biology_co2_sensor)
    (powered_by biology_co2_sensor biology_breaker_2)
    (power_mated biology_co2_sensor)
    (reports_to biology_co2_sensor life_support_computer)
    (samples_air_in biology_co2_sensor biology_lab)
    (measures biology_co2_sensor carbon_dioxide_level)

    (installed_in biology_o2_sensor biology_air_rack)
    (fastened_with biology_o2_sensor hex_4mm)
    (bolted biology_o2_sensor)
    (torqued biology_o2_sensor)
    (powered_by biology_o2_sensor biology_breaker_1)
    (power_mated biology_o2_sensor)
    (reports_to biology_o2_sensor life_support_computer)
    (samples_air_in biology_o2_sensor biology_lab)
    (measures biology_o2_sensor oxygen_level)

    (installed_in biology_light biology_air_rack)
    (fastened_with biology_light hex_4mm)
    (bolted biology_light)
    (torqued biology_light)
    (powered_by biology_light biology_breaker_2)
    (power_mated biology_light)
    (illuminates biology_light biology_lab)

    ; Air and light in crew_quarters
    (located_in quarters_air_rack crew_quarters)
    (on_panel node_3_breaker_3 node_3_panel)
    (feeds node_3_breaker_3 quarters_air_rack)
    (energised node_3_breaker_3)
    (on_panel node_3_breaker_4 node_3_panel)
    (feeds node_3_breaker_4 quarters_air_rack)
    (energised node_3_breaker_4)

    (installed_in quarters_cabin_fan quarters_air_rack)
    (fastened_with quarters_cabin_fan hex_6mm)
    (bolted quarters_cabin_fan)
    (torqued quarters_cabin_fan)
    (powered_by quarters_cabin_fan node_3_breaker_3)
    (power_mated quarters_cabin_fan)
    (commanded_by quarters_cabin_fan life_support_computer)
    (ventilates quarters_cabin_fan crew_quarters)

    (installed_in quarters_standby_fan quarters_air_rack)
    (fastened_with quarters_standby_fan hex_6mm)
    (bolted quarters_standby_fan)
    (torqued quarters_standby_fan)
    (powered_by quarters_standby_fan node_3_breaker_4)
    (power_mated quarters_standby_fan)
    (commanded_by quarters_standby_fan life_support_computer)
    (ventilates quarters_standby_fan crew_quarters)
    (backs_up quarters_standby_fan quarters_cabin_fan)
    (inspected quarters_standby_fan)

    (installed_in quarters_dust_filter quarters_air_rack)
    (fastened_with quarters_dust_filter hex_4mm)
    (bolted quarters_dust_filter)
    (torqued quarters_dust_filter)
    (traps quarters_dust_filter dust)
    (upstream_of quarters_dust_filter quarters_cabin_fan)
    (clogged quarters_dust_filter)
    (traps quarters_dust_filter microbes)

    (installed_in quarters_charcoal_filter quarters_air_rack)
    (fastened_with quarters_charcoal_filter hex_4mm)
    (bolted quarters_charcoal_filter)
    (torqued quarters_charcoal_filter)
    (traps quarters_charcoal_filter trace_organics)
    (scrubs quarters_charcoal_filter crew_quarters)

    (installed_in quarters_smoke_sensor quarters_air_rack)
    (fastened_with quarters_smoke_sensor hex_4mm)
    (bolted quarters_smoke_sensor)
    (torqued quarters_smoke_sensor)
    (powered_by quarters_smoke_sensor node_3_breaker_3)
    (power_mated quarters_smoke_sensor)
    (reports_to quarters_smoke_sensor life_support_computer)
    (measures quarters_smoke_sensor smoke_density)
    (samples_air_in quarters_smoke_sensor crew_quarters)
    (trips quarters_smoke_sensor quarters_cabin_fan)
    (calibrated quarters_smoke_sensor)

    (installed_in quarters_co2_sensor quarters_air_rack)
    (fastened_with quarters_co2_sensor hex_4mm)
    (bolted quarters_co2_sensor)
    (torqued quarters_co2_sensor)
    (powered_by quarters_co2_sensor node_3_breaker_4)
    (power_mated quarters_co2_sensor)
    (reports_to quarters_co2_sensor life_support_computer)
    (samples_air_in quarters_co2_sensor crew_quarters)
    (measures quarters_co2_sensor carbon_dioxide_level)
    (calibrated quarters_co2_sensor)

    (installed_in quarters_o2_sensor quarters_air_rack)
    (fastened_with quarters_o2_sensor hex_4mm)
    (bolted quarters_o2_sensor)
    (torqued quarters_o2_sensor)
    (powered_by quarters_o2_sensor node_3_breaker_3)
    (power_mated quarters_o2_sensor)
    (reports_to quarters_o2_sensor life_support_computer)
    (samples_air_in quarters_o2_sensor crew_quarters)
    (measures quarters_o2_sensor oxygen_level)
    (calibrated quarters_o2_sensor)

    (installed_in quarters_light quarters_air_rack)
    (fastened_with quarters_light hex_4mm)
    (bolted quarters_light)
    (torqued quarters_light)
    (powered_by quarters_light node_3_breaker_4)
    (power_mated quarters_light)
    (illuminates quarters_light crew_quarters)

    ; Air and light in galley
    (located_in galley_air_rack galley)
    (on_panel node_3_breaker_5 node_3_panel)
    (feeds node_3_breaker_5 galley_air_rack)
    (energised node_3_breaker_5)

    (installed_in galley_cabin_fan galley_air_rack)
    (fastened_with galley_cabin_fan hex_6mm)
    (bolted galley_cabin_fan)
    (torqued galley_cabin_fan)
    (powered_by galley_cabin_fan node_3_breaker_5)
    (power_mated galley_cabin_fan)
    (commanded_by galley_cabin_fan life_support_computer)
    (ventilates galley_cabin_fan galley)

    (installed_in galley_dust_filter galley_air_rack)
    (fastened_with galley_dust_filter hex_4mm)
    (bolted galley_dust_filter)
    (torqued galley_dust_filter)
    (traps galley_dust_filter dust)
    (upstream_of galley_dust_filter galley_cabin_fan)
    (traps galley_dust_filter microbes)

    (installed_in galley_charcoal_filter galley_air_rack)
    (fastened_with galley_charcoal_filter hex_4mm)
    (bolted galley_charcoal_filter)
    (torqued galley_charcoal_filter)
    (traps galley_charcoal_filter trace_organics)
    (scrubs galley_charcoal_filter galley)
    (clogged galley_charcoal_filter)

    (installed_in galley_smoke_sensor galley_air_rack)
    (fastened_with galley_smoke_sensor hex_4mm)
    (bolted galley_smoke_sensor)
    (torqued galley_smoke_sensor)
    (powered_by galley_smoke_sensor node_3_breaker_5)
    (power_mated galley_smoke_sensor)
    (reports_to galley_smoke_sensor life_support_computer)
    (measures galley_smoke_sensor smoke_density)
    (samples_air_in galley_smoke_sensor galley)
    (trips galley_smoke_sensor galley_cabin_fan)
    (calibrated galley_smoke_sensor)

    (installed_in galley_light galley_air_rack)
    (fastened_with galley_light hex_4mm)
    (bolted galley_light)
    (torqued galley_light)
    (powered_by galley_light node_3_breaker_5)
    (power_mated galley_light)
    (illuminates galley_light galley)
    (failed galley_light)

    ; Air and light in node_1
    (located_in node_1_air_rack node_1)
    (on_panel node_1_breaker_1 node_1_panel)
    (feeds node_1_breaker_1 node_1_air_rack)
    (energised node_1_breaker_1)

    (installed_in node_1_cabin_fan node_1_air_rack)
    (fastened_with node_1_cabin_fan hex_6mm)
    (bolted node_1_cabin_fan)
    (torqued node_1_cabin_fan)
    (powered_by node_1_cabin_fan node_1_breaker_1)
    (power_mated node_1_cabin_fan)
    (commanded_by node_1_cabin_fan life_support_computer)
    (ventilates node_1_cabin_fan node_1)

    (installed_in node_1_dust_filter node_1_air_rack)
    (fastened_with node_1_dust_filter hex_4mm)
    (bolted node_1_dust_filter)
    (torqued node_1_dust_filter)
    (traps node_1_dust_filter dust)
    (upstream_of node_1_dust_filter node_1_cabin_fan)

    (installed_in node_1_smoke_sensor node_1_air_rack)
    (fastened_with node_1_smoke_sensor hex_4mm)
    (bolted node_1_smoke_sensor)
    (torqued node_1_smoke_sensor)
    (powered_by node_1_smoke_sensor node_1_breaker_1)
    (power_mated node_1_smoke_sensor)
    (reports_to node_1_smoke_sensor life_support_computer)
    (measures node_1_smoke_sensor smoke_density)
    (samples_air_in node_1_smoke_sensor node_1)
    (trips node_1_smoke_sensor node_1_cabin_fan)
    (calibrated node_1_smoke_sensor)

    (installed_in node_1_co2_sensor node_1_air_rack)
    (fastened_with node_1_co2_sensor hex_4mm)
    (bolted node_1_co2_sensor)
    (torqued node_1_co2_sensor)
    (powered_by node_1_co2_sensor node_1_breaker_1)
    (power_mated node_1_co2_sensor)
    (reports_to node_1_co2_sensor life_support_computer)
    (samples_air_in node_1_co2_sensor node_1)
    (measures node_1_co2_sensor carbon_dioxide_level)

    (installed_in node_1_light node_1_air_rack)
    (fastened_with node_1_light hex_4mm)
    (bolted node_1_light)
    (torqued node_1_light)
    (powered_by node_1_light node_1_breaker_1)
    (power_mated node_1_light)
    (illuminates node_1_light node_1)

    ; Air and light in service_module
    (located_in service_air_rack service_module)
    (on_panel service_breaker_1 service_panel)
    (feeds service_breaker_1 service_air_rack)
    (energised service_breaker_1)

    (installed_in service_cabin_fan service_air_rack)
    (fastened_with service_cabin_fan hex_6mm)
    (bolted service_cabin_fan)
    (torqued service_cabin_fan)
    (powered_by service_cabin_fan service_breaker_1)
    (power_mated service_cabin_fan)
    (commanded_by service_cabin_fan life_support_computer)
    (ventilates service_cabin_fan service_module)
    (failed service_cabin_fan)

    (installed_in service_dust_filter service_air_rack)
    (fastened_with service_dust_filter hex_4mm)
    (bolted service_dust_filter)
    (torqued service_dust_filter)
    (traps service_dust_filter dust)
    (upstream_of service_dust_filter service_cabin_fan)
    (inspected service_dust_filter)

    (installed_in service_charcoal_filter service_air_rack)
    (fastened_with service_charcoal_filter hex_4mm)
    (bolted service_charcoal_filter)
    (torqued service_charcoal_filter)
    (traps service_charcoal_filter trace_organics)
    (scrubs service_charcoal_filter service_module)

    (installed_in service_smoke_sensor service_air_rack)
    (fastened_with service_smoke_sensor hex_4mm)
    (bolted service_smoke_sensor)
    (torqued service_smoke_sensor)
    (powered_by service_smoke_sensor service_breaker_1)
    (power_mated service_smoke_sensor)
    (reports_to service_smoke_sensor life_support_computer)
    (measures service_smoke_sensor smoke_density)
    (samples_air_in service_smoke_sensor service_module)
    (trips service_smoke_sensor service_cabin_fan)

    (installed_in service_light service_air_rack)
    (fastened_with service_light hex_4mm)
    (bolted service_light)
    (torqued service_light)
    (powered_by service_light service_breaker_1)
    (power_mated service_light)
    (illuminates service_light service_module)

    ; Air and light in cargo_module
    (located_in cargo_air_rack cargo_module)
    (on_panel node_1_breaker_2 node_1_panel)
    (feeds node_1_breaker_2 cargo_air_rack)
    (energised node_1_breaker_2)

    (installed_in cargo_cabin_fan cargo_air_rack)
    (fastened_with cargo_cabin_fan hex_6mm)
    (bolted cargo_cabin_fan)
    (torqued cargo_cabin_fan)
    (powered_by cargo_cabin_fan node_1_breaker_2)
    (power_mated cargo_cabin_fan)
    (commanded_by cargo_cabin_fan life_support_computer)
    (ventilates cargo_cabin_fan cargo_module)

    (installed_in cargo_dust_filter cargo_air_rack)
    (fastened_with cargo_dust_filter hex_4mm)
    (bolted cargo_dust_filter)
    (torqued cargo_dust_filter)
    (traps cargo_dust_filter dust)
    (upstream_of cargo_dust_filter cargo_cabin_fan)
    (clogged cargo_dust_filter)

    (installed_in cargo_bay_alarm_head cargo_air_rack)
    (fastened_with cargo_bay_alarm_head hex_4mm)
    (bolted cargo_bay_alarm_head)
    (torqued cargo_bay_alarm_head)
    (powered_by cargo_bay_alarm_head node_1_breaker_2)
    (power_mated cargo_bay_alarm_head)
    (reports_to cargo_bay_alarm_head life_support_computer)
    (measures cargo_bay_alarm_head smoke_density)
    (samples_air_in cargo_bay_alarm_head cargo_module)
    (trips cargo_bay_alarm_head cargo_cabin_fan)
    (inspected cargo_bay_alarm_head)

    (installed_in cargo_light cargo_air_rack)
    (fastened_with cargo_light hex_4mm)
    (bolted cargo_light)
    (torqued cargo_light)
    (powered_by cargo_light node_1_breaker_2)
    (power_mated cargo_light)
    (illuminates cargo_light cargo_module)

    ; Drinking water
    (located_in potable_rack node_3)
    (runs_through potable_main potable_rack)
    (on_panel node_3_breaker_6 node_3_panel)
    (feeds node_3_breaker_6 potable_rack)
    (energised node_3_breaker_6)
    (on_panel node_3_breaker_7 node_3_panel)
    (feeds node_3_breaker_7 potable_rack)
    (energised node_3_breaker_7)

    (installed_in potable_tank potable_rack)
    (fastened_with potable_tank hex_8mm)
    (bolted potable_tank)
    (torqued potable_tank)
    (plumbed_to potable_tank potable_main)
    (fluid_mated potable_tank)
    (stores potable_tank potable_water)

    (installed_in potable_pump potable_rack)
    (fastened_with potable_pump hex_8mm)
    (bolted potable_pump)
    (torqued potable_pump)
    (powered_by potable_pump node_3_breaker_6)
    (power_mated potable_pump)
    (plumbed_to potable_pump potable_main)
    (fluid_mated potable_pump)
    (circulates potable_pump potable_water)
    (commanded_by potable_pump life_support_computer)
    (draws_from potable_pump potable_tank)
    (inspected potable_pump)

    (installed_in potable_check_valve potable_rack)
    (fastened_with potable_check_valve hex_6mm)
    (bolted potable_check_valve)
    (torqued potable_check_valve)
    (plumbed_to potable_check_valve potable_main)
    (fluid_mated potable_check_valve)
    (stops_backflow_into potable_check_valve potable_pump)
    (inspected potable_check_valve)

    (installed_in dispenser_pump potable_rack)
    (fastened_with dispenser_pump hex_8mm)
    (bolted dispenser_pump)
    (torqued dispenser_pump)
    (powered_by dispenser_pump node_3_breaker_7)
    (power_mated dispenser_pump)
    (plumbed_to dispenser_pump potable_main)
    (fluid_mated dispenser_pump)
    (circulates dispenser_pump potable_water)
    (commanded_by dispenser_pump life_support_computer)
    (draws_from dispenser_pump potable_tank)
    (backs_up dispenser_pump potable_pump)

    (installed_in potable_prefilter potable_rack)
    (fastened_with potable_prefilter hex_4mm)
    (bolted potable_prefilter)
    (torqued potable_prefilter)
    (plumbed_to potable_prefilter potable_main)
    (fluid_mated potable_prefilter)
    (traps potable_prefilter sediment)
    (upstream_of potable_prefilter potable_pump)
    (inspected potable_prefilter)

    (installed_in polishing_filter potable_rack)
    (fastened_with polishing_filter hex_4mm)
    (bolted polishing_filter)
    (torqued polishing_filter)
    (plumbed_to polishing_filter potable_main)
    (fluid_mated polishing_filter)
    (traps polishing_filter sediment)
    (upstream_of polishing_filter potable_pump)
    (traps polishing_filter microbes)

    (installed_in dispenser_valve potable_rack)
    (fastened_with dispenser_valve hex_6mm)
    (bolted dispenser_valve)
    (torqued dispenser_valve)
    (powered_by dispenser_valve node_3_breaker_6)
    (power_mated dispenser_valve)
    (plumbed_to dispenser_valve potable_main)
    (fluid_mated dispenser_valve)
    (commanded_by dispenser_valve life_support_computer)
    (releases_from dispenser_valve potable_tank)

    (installed_in dispenser_flow_sensor potable_rack)
    (fastened_with dispenser_flow_sensor hex_4mm)
    (bolted dispenser_flow_sensor)
    (torqued dispenser_flow_sensor)
    (powered_by dispenser_flow_sensor node_3_breaker_7)
    (power_mated dispenser_flow_sensor)
    (plumbed_to dispenser_flow_sensor potable_main)
    (fluid_mated dispenser_flow_sensor)
    (reports_to dispenser_flow_sensor life_support_computer)
    (measures dispenser_flow_sensor flow_rate)
    (watches dispenser_flow_sensor dispenser_pump)
    (inspected dispenser_flow_sensor)

    (installed_in potable_pressure_sensor potable_rack)
    (fastened_with potable_pressure_sensor hex_4mm)
    (bolted potable_pressure_sensor)
    (torqued potable_pressure_sensor)
    (powered_by potable_pressure_sensor node_3_breaker_6)
    (power_mated potable_pressure_sensor)
    (plumbed_to potable_pressure_sensor potable_main)
    (fluid_mated potable_pressure_sensor)
    (reports_to potable_pressure_sensor life_support_computer)
    (measures potable_pressure_sensor pressure)
    (watches potable_pressure_sensor potable_tank)
    (calibrated potable_pressure_sensor)

    ; Water recovery
    (located_in recovery_rack node_3)
    (runs_through waste_main recovery_rack)
    (on_panel node_3_breaker_8 node_3_panel)
    (feeds node_3_breaker_8 recovery_rack)
    (energised node_3_breaker_8)
    (on_panel node_3_breaker_9 node_3_panel)
    (feeds node_3_breaker_9 recovery_rack)
    (energised node_3_breaker_9)

    (installed_in waste_tank recovery_rack)
    (fastened_with waste_tank hex_8mm)
    (bolted waste_tank)
    (torqued waste_tank)
    (plumbed_to waste_tank waste_main)
    (fluid_mated waste_tank)
    (stores waste_tank waste_water)

    (installed_in waste_feed_pump recovery_rack)
    (fastened_with waste_feed_pump hex_8mm)
    (bolted waste_feed_pump)
    (torqued waste_feed_pump)
    (powered_by waste_feed_pump node_3_breaker_8)
    (power_mated waste_feed_pump)
    (plumbed_to waste_feed_pump waste_main)
    (fluid_mated waste_feed_pump)
    (circulates waste_feed_pump waste_water)
    (commanded_by waste_feed_pump life_support_computer)
    (draws_from waste_feed_pump waste_tank)

    (installed_in waste_feed_check_valve recovery_rack)
    (fastened_with waste_feed_check_valve hex_6mm)
    (bolted waste_feed_check_valve)
    (torqued waste_feed_check_valve)
    (plumbed_to waste_feed_check_valve waste_main)
    (fluid_mated waste_feed_check_valve)
    (stops_backflow_into waste_feed_check_valve waste_feed_pump)

    (installed_in brine_pump recovery_rack)
    (fastened_with brine_pump hex_8mm)
    (bolted brine_pump)
    (torqued brine_pump)
    (powered_by brine_pump node_3_breaker_9)
    (power_mated brine_pump)
    (plumbed_to brine_pump waste_main)
    (fluid_mated brine_pump)
    (circulates brine_pump waste_water)
    (commanded_by brine_pump life_support_computer)
    (draws_from brine_pump waste_tank)
    (backs_up brine_pump waste_feed_pump)
    (failed brine_pump)

    (installed_in waste_strainer recovery_rack)
    (fastened_with waste_strainer hex_4mm)
    (bolted waste_strainer)
    (torqued waste_strainer)
    (plumbed_to waste_strainer waste_main)
    (fluid_mated waste_strainer)
    (traps waste_strainer sediment)
    (upstream_of waste_strainer waste_feed_pump)
    (clogged waste_strainer)

    (installed_in waste_dump_valve recovery_rack)
    (fastened_with waste_dump_valve hex_6mm)
    (bolted waste_dump_valve)
    (torqued waste_dump_valve)
    (powered_by waste_dump_valve node_3_breaker_8)
    (power_mated waste_dump_valve)
    (plumbed_to waste_dump_valve waste_main)
    (fluid_mated waste_dump_valve)
    (commanded_by waste_dump_valve life_support_computer)
    (releases_from waste_dump_valve waste_tank)

    (installed_in waste_tank_relief_valve recovery_rack)
    (fastened_with waste_tank_relief_valve hex_6mm)
    (bolted waste_tank_relief_valve)
    (torqued waste_tank_relief_valve)
    (plumbed_to waste_tank_relief_valve waste_main)
    (fluid_mated waste_tank_relief_valve)
    (relieves waste_tank_relief_valve waste_tank)

    (installed_in brine_flow_sensor recovery_rack)
    (fastened_with brine_flow_sensor hex_4mm)
    (bolted brine_flow_sensor)
    (torqued brine_flow_sensor)
    (powered_by brine_flow_sensor node_3_breaker_9)
    (power_mated brine_flow_sensor)
    (plumbed_to brine_flow_sensor waste_main)
    (fluid_mated brine_flow_sensor)
    (reports_to brine_flow_sensor life_support_computer)
    (measures brine_flow_sensor flow_rate)
    (watches brine_flow_sensor brine_pump)

    ; Condensate from the cabin air
    (located_in condensate_rack service_module)
    (runs_through condensate_drain condensate_rack)
    (on_panel service_breaker_2 service_panel)
    (feeds service_breaker_2 condensate_rack)
    (energised service_breaker_2)

    (installed_in condensate_tank condensate_rack)
    (fastened_with condensate_tank hex_8mm)
    (bolted condensate_tank)
    (torqued condensate_tank)
    (plumbed_to condensate_tank condensate_drain)
    (fluid_mated condensate_tank)
    (stores condensate_tank condensate)

    (installed_in condensate_pump condensate_rack)
    (fastened_with condensate_pump hex_8mm)
    (bolted condensate_pump)
    (torqued condensate_pump)
    (powered_by condensate_pump service_breaker_2)
    (power_mated condensate_pump)
    (plumbed_to condensate_pump condensate_drain)
    (fluid_mated condensate_pump)
    (circulates condensate_pump condensate)
    (commanded_by condensate_pump life_support_computer)
    (draws_from condensate_pump condensate_tank)

    (installed_in condensate_check_valve condensate_rack)
    (fastened_with condensate_check_valve hex_6mm)
    (bolted condensate_check_valve)
    (torqued condensate_check_valve)
    (plumbed_to condensate_check_valve condensate_drain)
    (fluid_mated condensate_check_valve)
    (stops_backflow_into condensate_check_valve condensate_pump)

    (installed_in condensate_filter condensate_rack)
    (fastened_with condensate_filter hex_4mm)
    (bolted condensate_filter)
    (torqued condensate_filter)
    (plumbed_to condensate_filter condensate_drain)
    (fluid_mated condensate_filter)
    (traps condensate_filter sediment)
    (upstream_of condensate_filter condensate_pump)

    (installed_in separator_inlet_screen condensate_rack)
    (fastened_with separator_inlet_screen hex_4mm)
    (bolted separator_inlet_screen)
    (torqued separator_inlet_screen)
    (plumbed_to separator_inlet_screen condensate_drain)
    (fluid_mated separator_inlet_screen)
    (traps separator_inlet_screen sediment)
    (upstream_of separator_inlet_screen condensate_pump)

    (installed_in condensate_drain_valve condensate_rack)
    (fastened_with condensate_drain_valve hex_6mm)
    (bolted condensate_drain_valve)
    (torqued condensate_drain_valve)
    (powered_by condensate_drain_valve service_breaker_2)
    (power_mated condensate_drain_valve)
    (plumbed_to condensate_drain_valve condensate_drain)
    (fluid_mated condensate_drain_valve)
    (commanded_by condensate_drain_valve life_support_computer)
    (releases_from condensate_drain_valve condensate_tank)

    (installed_in condenser condensate_rack)
    (fastened_with condenser hex_8mm)
    (bolted condenser)
    (torqued condenser)
    (plumbed_to condenser condensate_drain)
    (fluid_mated condenser)
    (rejects_heat_to condenser hab_loop)

    (installed_in condenser_outlet_probe condensate_rack)
    (fastened_with condenser_outlet_probe hex_4mm)
    (bolted condenser_outlet_probe)
    (torqued condenser_outlet_probe)
    (powered_by condenser_outlet_probe service_breaker_2)
    (power_mated condenser_outlet_probe)
    (reports_to condenser_outlet_probe life_support_computer)
    (measures condenser_outlet_probe temperature)
    (watches condenser_outlet_probe condenser)
    (calibrated condenser_outlet_probe)

    ; Oxygen and nitrogen
    (located_in gas_supply_rack equipment_lock)
    (runs_through nitrogen_main gas_supply_rack)
    (runs_through oxygen_main gas_supply_rack)
    (on_panel node_1_breaker_3 node_1_panel)
    (feeds node_1_breaker_3 gas_supply_rack)
    (energised node_1_breaker_3)
    (on_panel node_1_breaker_4 node_1_panel)
    (feeds node_1_breaker_4 gas_supply_rack)
    (energised node_1_breaker_4)

    (installed_in oxygen_tank_1 gas_supply_rack)
    (fastened_with oxygen_tank_1 hex_8mm)
    (bolted oxygen_tank_1)
    (torqued oxygen_tank_1)
    (plumbed_to oxygen_tank_1 oxygen_main)
    (fluid_mated oxygen_tank_1)
    (stores oxygen_tank_1 oxygen)

    (installed_in oxygen_tank_2 gas_supply_rack)
    (fastened_with oxygen_tank_2 hex_8mm)
    (bolted oxygen_tank_2)
    (torqued oxygen_tank_2)
    (plumbed_to oxygen_tank_2 oxygen_main)
    (fluid_mated oxygen_tank_2)
    (stores oxygen_tank_2 oxygen)
    (backs_up oxygen_tank_2 oxygen_tank_1)

    (installed_in oxygen_relief_valve gas_supply_rack)
    (fastened_with oxygen_relief_valve hex_6mm)
    (bolted oxygen_relief_valve)
    (torqued oxygen_relief_valve)
    (plumbed_to oxygen_relief_valve oxygen_main)
    (fluid_mated oxygen_relief_valve)
    (relieves oxygen_relief_valve oxygen_tank_1)
    (relieves oxygen_relief_valve oxygen_tank_2)

    (installed_in oxygen_supply_valve gas_supply_rack)
    (fastened_with oxygen_supply_valve hex_6mm)
    (bolted oxygen_supply_valve)
    (torqued oxygen_supply_valve)
    (powered_by oxygen_supply_valve node_1_breaker_3)
    (power_mated oxygen_supply_valve)
    (plumbed_to oxygen_supply_valve oxygen_main)
    (fluid_mated oxygen_supply_valve)
    (commanded_by oxygen_supply_valve life_support_computer)
    (releases_from oxygen_supply_valve oxygen_tank_1)
    (releases_from oxygen_supply_valve oxygen_tank_2)

    (installed_in oxygen_pressure_sensor gas_supply_rack)
    (fastened_with oxygen_pressure_sensor hex_4mm)
    (bolted oxygen_pressure_sensor)
    (torqued oxygen_pressure_sensor)
    (powered_by oxygen_pressure_sensor node_1_breaker_4)
    (power_mated oxygen_pressure_sensor)
    (plumbed_to oxygen_pressure_sensor oxygen_main)
    (fluid_mated oxygen_pressure_sensor)
    (reports_to oxygen_pressure_sensor life_support_computer)
    (measures oxygen_pressure_sensor pressure)
    (watches oxygen_pressure_sensor oxygen_tank_1)

    (installed_in nitrogen_tank_1 gas_supply_rack)
    (fastened_with nitrogen_tank_1 hex_8mm)
    (bolted nitrogen_tank_1)
    (torqued nitrogen_tank_1)
    (plumbed_to nitrogen_tank_1 nitrogen_main)
    (fluid_mated nitrogen_tank_1)
    (stores nitrogen_tank_1 nitrogen)

    (installed_in nitrogen_tank_2 gas_supply_rack)
    (fastened_with nitrogen_tank_2 hex_8mm)
    (bolted nitrogen_tank_2)
    (torqued nitrogen_tank_2)
    (plumbed_to nitrogen_tank_2 nitrogen_main)
    (fluid_mated nitrogen_tank_2)
    (stores nitrogen_tank_2 nitrogen)
    (backs_up nitrogen_tank_2 nitrogen_tank_1)

    (installed_in nitrogen_relief_valve gas_supply_rack)
    (fastened_with nitrogen_relief_valve hex_6mm)
    (bolted nitrogen_relief_valve)
    (torqued nitrogen_relief_valve)
    (plumbed_to nitrogen_relief_valve nitrogen_main)
    (fluid_mated nitrogen_relief_valve)
    (relieves nitrogen_relief_valve nitrogen_tank_1)
    (relieves nitrogen_relief_valve nitrogen_tank_2)
    (inspected nitrogen_relief_valve)

    (installed_in nitrogen_supply_valve gas_supply_rack)
    (fastened_with nitrogen_supply_valve hex_6mm)
    (bolted nitrogen_supply_valve)
    (torqued nitrogen_supply_valve)
    (powered_by nitrogen_supply_valve node_1_breaker_3)
    (power_mated nitrogen_supply_valve)
    (plumbed_to nitrogen_supply_valve nitrogen_main)
    (fluid_mated nitrogen_supply_valve)
    (commanded_by nitrogen_supply_valve life_support_computer)
    (releases_from nitrogen_supply_valve nitrogen_tank_1)
    (releases_from nitrogen_supply_valve nitrogen_tank_2)
    (failed nitrogen_supply_valve)

    (installed_in nitrogen_pressure_sensor gas_supply_rack)
    (fastened_with nitrogen_pressure_sensor hex_4mm)
    (bolted nitrogen_pressure_sensor)
    (torqued nitrogen_pressure_sensor)
    (powered_by nitrogen_pressure_sensor node_1_breaker_4)
    (power_mated nitrogen_pressure_sensor)
    (plumbed_to nitrogen_pressure_sensor nitrogen_main)
    (fluid_mated nitrogen_pressure_sensor)
    (reports_to nitrogen_pressure_sensor life_support_computer)
    (measures nitrogen_pressure_sensor pressure)
    (watches nitrogen_pressure_sensor nitrogen_tank_1)

    ; The furnace experiment
    (located_in furnace_rack physics_lab)
    (runs_through warm_loop furnace_rack)
    (runs_through physics_exhaust furnace_rack)
    (on_panel physics_breaker_2 physics_panel)
    (feeds physics_breaker_2 furnace_rack)
    (energised physics_breaker_2)

    (installed_in furnace_fan furnace_rack)
    (fastened_with furnace_fan hex_6mm)
    (bolted furnace_fan)
    (torqued furnace_fan)
    (powered_by furnace_fan physics_breaker_2)
    (power_mated furnace_fan)
    (commanded_by furnace_fan payload_computer)
    (cools furnace_fan furnace_rack)

    (installed_in furnace_vacuum_pump furnace_rack)
    (fastened_with furnace_vacuum_pump hex_8mm)
    (bolted furnace_vacuum_pump)
    (torqued furnace_vacuum_pump)
    (powered_by furnace_vacuum_pump physics_breaker_2)
    (power_mated furnace_vacuum_pump)
    (plumbed_to furnace_vacuum_pump physics_exhaust)
    (fluid_mated furnace_vacuum_pump)
    (commanded_by furnace_vacuum_pump payload_computer)
    (evacuates furnace_vacuum_pump furnace_rack)

    (installed_in furnace_cold_plate furnace_rack)
    (fastened_with furnace_cold_plate hex_8mm)
    (bolted furnace_cold_plate)
    (torqued furnace_cold_plate)
    (plumbed_to furnace_cold_plate warm_loop)
    (fluid_mated furnace_cold_plate)
    (rejects_heat_to furnace_cold_plate starboard_loop)

    (installed_in furnace_temperature_sensor furnace_rack)
    (fastened_with furnace_temperature_sensor hex_4mm)
    (bolted furnace_temperature_sensor)
    (torqued furnace_temperature_sensor)
    (powered_by furnace_temperature_sensor physics_breaker_2)
    (power_mated furnace_temperature_sensor)
    (reports_to furnace_temperature_sensor payload_computer)
    (measures furnace_temperature_sensor temperature)
    (watches furnace_temperature_sensor furnace_cold_plate)
    (calibrated furnace_temperature_sensor)

    ; The combustion experiment
    (located_in combustion_rack physics_lab)
    (runs_through physics_exhaust combustion_rack)
    (on_panel physics_breaker_3 physics_panel)
    (feeds physics_breaker_3 combustion_rack)
    (energised physics_breaker_3)

    (installed_in combustion_fan combustion_rack)
    (fastened_with combustion_fan hex_6mm)
    (bolted combustion_fan)
    (torqued combustion_fan)
    (powered_by combustion_fan physics_breaker_3)
    (power_mated combustion_fan)
    (commanded_by combustion_fan payload_computer)
    (cools combustion_fan combustion_rack)

    (installed_in combustion_vacuum_pump combustion_rack)
    (fastened_with combustion_vacuum_pump hex_8mm)
    (bolted combustion_vacuum_pump)
    (torqued combustion_vacuum_pump)
    (powered_by combustion_vacuum_pump physics_breaker_3)
    (power_mated combustion_vacuum_pump)
    (plumbed_to combustion_vacuum_pump physics_exhaust)
    (fluid_mated combustion_vacuum_pump)
    (commanded_by combustion_vacuum_pump payload_computer)
    (evacuates combustion_vacuum_pump combustion_rack)
    (inspected combustion_vacuum_pump)

    (installed_in combustion_check_valve combustion_rack)
    (fastened_with combustion_check_valve hex_6mm)
    (bolted combustion_check_valve)
    (torqued combustion_check_valve)
    (plumbed_to combustion_check_valve physics_exhaust)
    (fluid_mated combustion_check_valve)
    (stops_backflow_into combustion_check_valve combustion_vacuum_pump)
    (inspected combustion_check_valve)

    ; The freezer experiment
    (located_in freezer_rack biology_lab)
    (runs_through cold_loop freezer_rack)
    (runs_through biology_exhaust freezer_rack)
    (on_panel biology_breaker_3 biology_panel)
    (feeds biology_breaker_3 freezer_rack)
    (energised biology_breaker_3)

    (installed_in freezer_fan freezer_rack)
    (fastened_with freezer_fan hex_6mm)
    (bolted freezer_fan)
    (torqued freezer_fan)
    (powered_by freezer_fan biology_breaker_3)
    (power_mated freezer_fan)
    (commanded_by freezer_fan payload_computer)
    (cools freezer_fan freezer_rack)

    (installed_in freezer_vacuum_pump freezer_rack)
    (fastened_with freezer_vacuum_pump hex_8mm)
    (bolted freezer_vacuum_pump)
    (torqued freezer_vacuum_pump)
    (powered_by freezer_vacuum_pump biology_breaker_3)
    (power_mated freezer_vacuum_pump)
    (plumbed_to freezer_vacuum_pump biology_exhaust)
    (fluid_mated freezer_vacuum_pump)
    (commanded_by freezer_vacuum_pump payload_computer)
    (evacuates freezer_vacuum_pump freezer_rack)

    (installed_in freezer_cold_plate freezer_rack)
    (fastened_with freezer_cold_plate hex_8mm)
    (bolted freezer_cold_plate)
    (torqued freezer_cold_plate)
    (plumbed_to freezer_cold_plate cold_loop)
    (fluid_mated freezer_cold_plate)
    (rejects_heat_to freezer_cold_plate port_loop)

    (installed_in freezer_temperature_sensor freezer_rack)
    (fastened_with freezer_temperature_sensor hex_4mm)
    (bolted freezer_temperature_sensor)
    (torqued freezer_temperature_sensor)
    (powered_by freezer_temperature_sensor biology_breaker_3)
    (power_mated freezer_temperature_sensor)
    (reports_to freezer_temperature_sensor payload_computer)
    (measures freezer_temperature_sensor temperature)
    (watches freezer_temperature_sensor freezer_cold_plate)
    (calibrated freezer_temperature_sensor)

    ; The glovebox experiment
    (located_in glovebox_rack biology_lab)
    (runs_through biology_exhaust glovebox_rack)
    (on_panel biology_breaker_4 biology_panel)
    (feeds biology_breaker_4 glovebox_rack)
    (energised biology_breaker_4)

    (installed_in glovebox_blower glovebox_rack)
    (fastened_with glovebox_blower hex_6mm)
    (bolted glovebox_blower)
    (torqued glovebox_blower)
    (powered_by glovebox_blower biology_breaker_4)
    (power_mated glovebox_blower)
    (commanded_by glovebox_blower payload_computer)
    (cools glovebox_blower glovebox_rack)
    (inspected glovebox_blower)

    (installed_in glovebox_vacuum_pump glovebox_rack)
    (fastened_with glovebox_vacuum_pump hex_8mm)
    (bolted glovebox_vacuum_pump)
    (torqued glovebox_vacuum_pump)
    (powered_by glovebox_vacuum_pump biology_breaker_4)
    (power_mated glovebox_vacuum_pump)
    (plumbed_to glovebox_vacuum_pump biology_exhaust)
    (fluid_mated glovebox_vacuum_pump)
    (commanded_by glovebox_vacuum_pump payload_computer)
    (evacuates glovebox_vacuum_pump glovebox_rack)

    (installed_in glovebox_check_valve glovebox_rack)
    (fastened_with glovebox_check_valve hex_6mm)
    (bolted glovebox_check_valve)
    (torqued glovebox_check_valve)
    (plumbed_to glovebox_check_valve biology_exhaust)
    (fluid_mated glovebox_check_valve)
    (stops_backflow_into glovebox_check_valve glovebox_vacuum_pump)
    (inspected glovebox_check_valve)

    ; The core avionics
    (located_in core_avionics_rack node_1)
    (on_panel node_1_breaker_5 node_1_panel)
    (feeds node_1_breaker_5 core_avionics_rack)
    (energised node_1_breaker_5)
    (on_panel node_1_breaker_6 node_1_panel)
    (feeds node_1_breaker_6 core_avionics_rack)
    (energised node_1_breaker_6)

    (installed_in core_switch core_avionics_rack)
    (fastened_with core_switch hex_4mm)
    (bolted core_switch)
    (torqued core_switch)
    (powered_by core_switch node_1_breaker_5)
    (power_mated core_switch)
    (networked_to core_switch forward_switch)

    (installed_in command_computer core_avionics_rack)
    (fastened_with command_computer hex_6mm)
    (bolted command_computer)
    (torqued command_computer)
    (powered_by command_computer node_1_breaker_6)
    (power_mated command_computer)
    (networked_to command_computer core_switch)
    (inspected command_computer)

    (installed_in life_support_computer core_avionics_rack)
    (fastened_with life_support_computer hex_6mm)
    (bolted life_support_computer)
    (torqued life_support_computer)
    (powered_by life_support_computer node_1_breaker_5)
    (power_mated life_support_computer)
    (networked_to life_support_computer core_switch)

    (installed_in core_avionics_fan core_avionics_rack)
    (fastened_with core_avionics_fan hex_6mm)
    (bolted core_avionics_fan)
    (torqued core_avionics_fan)
    (powered_by core_avionics_fan node_1_breaker_6)
    (power_mated core_avionics_fan)
    (commanded_by core_avionics_fan command_computer)
    (cools core_avionics_fan core_avionics_rack)

    ; The forward avionics
    (located_in forward_avionics_rack node_2)
    (on_panel node_2_breaker_5 node_2_panel)
    (feeds node_2_breaker_5 forward_avionics_rack)
    (energised node_2_breaker_5)
    (on_panel node_2_breaker_6 node_2_panel)
    (feeds node_2_breaker_6 forward_avionics_rack)
    (energised node_2_breaker_6)

    (installed_in forward_switch forward_avionics_rack)
    (fastened_with forward_switch hex_4mm)
    (bolted forward_switch)
    (torqued forward_switch)
    (powered_by forward_switch node_2_breaker_5)
    (power_mated forward_switch)
    (networked_to forward_switch aft_switch)
    (inspected forward_switch)

    (installed_in thermal_computer forward_avionics_rack)
    (fastened_with thermal_computer hex_6mm)
    (bolted thermal_computer)
    (torqued thermal_computer)
    (powered_by thermal_computer node_2_breaker_6)
    (power_mated thermal_computer)
    (networked_to thermal_computer forward_switch)

    (installed_in payload_computer forward_avionics_rack)
    (fastened_with payload_computer hex_6mm)
    (bolted payload_computer)
    (torqued payload_computer)
    (powered_by payload_computer node_2_breaker_5)
    (power_mated payload_computer)
    (networked_to payload_computer forward_switch)

    (installed_in forward_avionics_fan forward_avionics_rack)
    (fastened_with forward_avionics_fan hex_6mm)
    (bolted forward_avionics_fan)
    (torqued forward_avionics_fan)
    (powered_by forward_avionics_fan node_2_breaker_6)
    (power_mated forward_avionics_fan)
    (commanded_by forward_avionics_fan command_computer)
    (cools forward_avionics_fan forward_avionics_rack)

    ; The aft avionics
    (located_in aft_avionics_rack service_module)
    (on_panel service_breaker_3 service_panel)
    (feeds service_breaker_3 aft_avionics_rack)
    (energised service_breaker_3)
    (on_panel service_breaker_4 service_panel)
    (feeds service_breaker_4 aft_avionics_rack)
    (energised service_breaker_4)

    (installed_in aft_switch aft_avionics_rack)
    (fastened_with aft_switch hex_4mm)
    (bolted aft_switch)
    (torqued aft_switch)
    (powered_by aft_switch service_breaker_3)
    (power_mated aft_switch)
    (networked_to aft_switch core_switch)
    (inspected aft_switch)

    (installed_in power_computer aft_avionics_rack)
    (fastened_with power_computer hex_6mm)
    (bolted power_computer)
    (torqued power_computer)
    (powered_by power_computer service_breaker_4)
    (power_mated power_computer)
    (networked_to power_computer aft_switch)

    (installed_in standby_computer aft_avionics_rack)
    (fastened_with standby_computer hex_6mm)
    (bolted standby_computer)
    (torqued standby_computer)
    (powered_by standby_computer service_breaker_3)
    (power_mated standby_computer)
    (networked_to standby_computer aft_switch)
    (backs_up standby_computer command_computer)

    (installed_in aft_avionics_fan aft_avionics_rack)
    (fastened_with aft_avionics_fan hex_6mm)
    (bolted aft_avionics_fan)
    (torqued aft_avionics_fan)
    (powered_by aft_avionics_fan service_breaker_4)
    (power_mated aft_avionics_fan)
    (commanded_by aft_avionics_fan command_computer)
    (cools aft_avionics_fan aft_avionics_rack)
    (failed aft_avionics_fan)

    ; The port ammonia loop, outside
    (located_in port_thermal_pallet truss_port_inner)
    (runs_through port_loop port_thermal_pallet)
    (on_panel node_2_breaker_7 node_2_panel)
    (feeds node_2_breaker_7 port_thermal_pallet)
    (energised node_2_breaker_7)

    (installed_in port_loop_pump port_thermal_pallet)
    (fastened_with port_loop_pump hex_11mm)
    (bolted port_loop_pump)
    (torqued port_loop_pump)
    (needs_tether port_loop_pump)
    (powered_by port_loop_pump node_2_breaker_7)
    (power_mated port_loop_pump)
    (plumbed_to port_loop_pump port_loop)
    (fluid_mated port_loop_pump)
    (circulates port_loop_pump ammonia)
    (commanded_by port_loop_pump thermal_computer)

    (installed_in port_loop_check_valve port_thermal_pallet)
    (fastened_with port_loop_check_valve hex_11mm)
    (bolted port_loop_check_valve)
    (torqued port_loop_check_valve)
    (needs_tether port_loop_check_valve)
    (plumbed_to port_loop_check_valve port_loop)
    (fluid_mated port_loop_check_valve)
    (stops_backflow_into port_loop_check_valve port_loop_pump)
    (inspected port_loop_check_valve)

    (installed_in port_loop_accumulator port_thermal_pallet)
    (fastened_with port_loop_accumulator hex_11mm)
    (bolted port_loop_accumulator)
    (torqued port_loop_accumulator)
    (needs_tether port_loop_accumulator)
    (plumbed_to port_loop_accumulator port_loop)
    (fluid_mated port_loop_accumulator)
    (stores port_loop_accumulator ammonia)
    (cushions port_loop_accumulator port_loop_pump)
    (inspected port_loop_accumulator)

    (installed_in port_loop_relief_valve port_thermal_pallet)
    (fastened_with port_loop_relief_valve hex_11mm)
    (bolted port_loop_relief_valve)
    (torqued port_loop_relief_valve)
    (needs_tether port_loop_relief_valve)
    (plumbed_to port_loop_relief_valve port_loop)
    (fluid_mated port_loop_relief_valve)
    (relieves port_loop_relief_valve port_loop_accumulator)

    (installed_in port_loop_pressure_sensor port_thermal_pallet)
    (fastened_with port_loop_pressure_sensor hex_11mm)
    (bolted port_loop_pressure_sensor)
    (torqued port_loop_pressure_sensor)
    (needs_tether port_loop_pressure_sensor)
    (powered_by port_loop_pressure_sensor node_2_breaker_7)
    (power_mated port_loop_pressure_sensor)
    (plumbed_to port_loop_pressure_sensor port_loop)
    (fluid_mated port_loop_pressure_sensor)
    (reports_to port_loop_pressure_sensor thermal_computer)
    (measures port_loop_pressure_sensor pressure)
    (watches port_loop_pressure_sensor port_loop_accumulator)
    (calibrated port_loop_pressure_sensor)

    (installed_in port_loop_flow_sensor port_thermal_pallet)
    (fastened_with port_loop_flow_sensor hex_11mm)
    (bolted port_loop_flow_sensor)
    (torqued port_loop_flow_sensor)
    (needs_tether port_loop_flow_sensor)
    (powered_by port_loop_flow_sensor node_2_breaker_7)
    (power_mated port_loop_flow_sensor)
    (plumbed_to port_loop_flow_sensor port_loop)
    (fluid_mated port_loop_flow_sensor)
    (reports_to port_loop_flow_sensor thermal_computer)
    (measures port_loop_flow_sensor flow_rate)
    (watches port_loop_flow_sensor port_loop_pump)

    (installed_in port_floodlight port_thermal_pallet)
    (fastened_with port_floodlight hex_11mm)
    (bolted port_floodlight)
    (torqued port_floodlight)
    (needs_tether port_floodlight)
    (powered_by port_floodlight node_2_breaker_7)
    (power_mated port_floodlight)
    (illuminates port_floodlight truss_port_inner)
    (failed port_floodlight)

    ; The port batteries, outside
    (located_in port_battery_pallet truss_port_outer)
    (on_panel service_breaker_5 service_panel)
    (feeds service_breaker_5 port_battery_pallet)
    (energised service_breaker_5)

    (installed_in port_battery_1 port_battery_pallet)
    (fastened_with port_battery_1 hex_11mm)
    (bolted port_battery_1)
    (torqued port_battery_1)
    (needs_tether port_battery_1)
    (powered_by port_battery_1 service_breaker_5)
    (power_mated port_battery_1)
    (reports_to port_battery_1 power_computer)
    (charged_by port_battery_1 port_array)
    (supplies port_battery_1 node_1_panel)

    (installed_in port_battery_2 port_battery_pallet)
    (fastened_with port_battery_2 hex_11mm)
    (bolted port_battery_2)
    (torqued port_battery_2)
    (needs_tether port_battery_2)
    (powered_by port_battery_2 service_breaker_5)
    (power_mated port_battery_2)
    (reports_to port_battery_2 power_computer)
    (charged_by port_battery_2 port_array)
    (supplies port_battery_2 node_3_panel)

    (installed_in port_battery_3 port_battery_pallet)
    (fastened_with port_battery_3 hex_11mm)
    (bolted port_battery_3)
    (torqued port_battery_3)
    (needs_tether port_battery_3)
    (powered_by port_battery_3 service_breaker_5)
    (power_mated port_battery_3)
    (reports_to port_battery_3 power_computer)
    (charged_by port_battery_3 port_array)
    (supplies port_battery_3 physics_panel)
    (inspected port_battery_3)

    (installed_in port_truss_camera port_battery_pallet)
    (fastened_with port_truss_camera hex_11mm)
    (bolted port_truss_camera)
    (torqued port_truss_camera)
    (needs_tether port_truss_camera)
    (powered_by port_truss_camera service_breaker_5)
    (power_mated port_truss_camera)
    (looks_at port_truss_camera truss_port_outer)
    (looks_at port_truss_camera truss_port_inner)
    (networked_to port_truss_camera aft_switch)

    ; The starboard ammonia loop, outside
    (located_in starboard_thermal_pallet truss_starboard_inner)
    (runs_through starboard_loop starboard_thermal_pallet)
    (on_panel node_2_breaker_8 node_2_panel)
    (feeds node_2_breaker_8 starboard_thermal_pallet)
    (energised node_2_breaker_8)

    (installed_in starboard_loop_pump starboard_thermal_pallet)
    (fastened_with starboard_loop_pump hex_11mm)
    (bolted starboard_loop_pump)
    (torqued starboard_loop_pump)
    (needs_tether starboard_loop_pump)
    (powered_by starboard_loop_pump node_2_breaker_8)
    (power_mated starboard_loop_pump)
    (plumbed_to starboard_loop_pump starboard_loop)
    (fluid_mated starboard_loop_pump)
    (circulates starboard_loop_pump ammonia)
    (commanded_by starboard_loop_pump thermal_computer)
    (inspected starboard_loop_pump)

    (installed_in starboard_loop_check_valve starboard_thermal_pallet)
    (fastened_with starboard_loop_check_valve hex_11mm)
    (bolted starboard_loop_check_valve)
    (torqued starboard_loop_check_valve)
    (needs_tether starboard_loop_check_valve)
    (plumbed_to starboard_loop_check_valve starboard_loop)
    (fluid_mated starboard_loop_check_valve)
    (stops_backflow_into starboard_loop_check_valve starboard_loop_pump)

    (installed_in starboard_loop_accumulator starboard_thermal_pallet)
    (fastened_with starboard_loop_accumulator hex_11mm)
    (bolted starboard_loop_accumulator)
    (torqued starboard_loop_accumulator)
    (needs_tether starboard_loop_accumulator)
    (plumbed_to starboard_loop_accumulator starboard_loop)
    (fluid_mated starboard_loop_accumulator)
    (stores starboard_loop_accumulator ammonia)
    (cushions starboard_loop_accumulator starboard_loop_pump)

    (installed_in starboard_loop_relief_valve starboard_thermal_pallet)
    (fastened_with starboard_loop_relief_valve hex_11mm)
    (bolted starboard_loop_relief_valve)
    (torqued starboard_loop_relief_valve)
    (needs_tether starboard_loop_relief_valve)
    (plumbed_to starboard_loop_relief_valve starboard_loop)
    (fluid_mated starboard_loop_relief_valve)
    (relieves starboard_loop_relief_valve starboard_loop_accumulator)

    (installed_in starboard_loop_pressure_sensor starboard_thermal_pallet)
    (fastened_with starboard_loop_pressure_sensor hex_11mm)
    (bolted starboard_loop_pressure_sensor)
    (torqued starboard_loop_pressure_sensor)
    (needs_tether starboard_loop_pressure_sensor)
    (powered_by starboard_loop_pressure_sensor node_2_breaker_8)
    (power_mated starboard_loop_pressure_sensor)
    (plumbed_to starboard_loop_pressure_sensor starboard_loop)
    (fluid_mated starboard_loop_pressure_sensor)
    (reports_to starboard_loop_pressure_sensor thermal_computer)
    (measures starboard_loop_pressure_sensor pressure)
    (watches starboard_loop_pressure_sensor starboard_loop_accumulator)

    (installed_in starboard_floodlight starboard_thermal_pallet)
    (fastened_with starboard_floodlight hex_11mm)
    (bolted starboard_floodlight)
    (torqued starboard_floodlight)
    (needs_tether starboard_floodlight)
    (powered_by starboard_floodlight node_2_breaker_8)
    (power_mated starboard_floodlight)
    (illuminates starboard_floodlight truss_starboard_inner)

    ; The starboard batteries, outside
    (located_in starboard_battery_pallet truss_starboard_outer)
    (on_panel service_breaker_6 service_panel)
    (feeds service_breaker_6 starboard_battery_pallet)
    (energised service_breaker_6)

    (installed_in starboard_battery_1 starboard_battery_pallet)
    (fastened_with starboard_battery_1 hex_11mm)
    (bolted starboard_battery_1)
    (torqued starboard_battery_1)
    (needs_tether starboard_battery_1)
    (powered_by starboard_battery_1 service_breaker_6)
    (power_mated starboard_battery_1)
    (reports_to starboard_battery_1 power_computer)
    (charged_by starboard_battery_1 starboard_array)
    (supplies starboard_battery_1 node_2_panel)

    (installed_in starboard_battery_2 starboard_battery_pallet)
    (fastened_with starboard_battery_2 hex_11mm)
    (bolted starboard_battery_2)
    (torqued starboard_battery_2)
    (needs_tether starboard_battery_2)
    (powered_by starboard_battery_2 service_breaker_6)
    (power_mated starboard_battery_2)
    (reports_to starboard_battery_2 power_computer)
    (charged_by starboard_battery_2 starboard_array)
    (supplies starboard_battery_2 service_panel)
    (failed starboard_battery_2)

    (installed_in starboard_battery_3 starboard_battery_pallet)
    (fastened_with starboard_battery_3 hex_11mm)
    (bolted starboard_battery_3)
    (torqued starboard_battery_3)
    (needs_tether starboard_battery_3)
    (powered_by starboard_battery_3 service_breaker_6)
    (power_mated starboard_battery_3)
    (charged_by starboard_battery_3 starboard_array)
    (supplies starboard_battery_3 biology_panel)

    (installed_in starboard_truss_camera starboard_battery_pallet)
    (fastened_with starboard_truss_camera hex_11mm)
    (bolted starboard_truss_camera)
    (torqued starboard_truss_camera)
    (needs_tether starboard_truss_camera)
    (powered_by starboard_truss_camera service_breaker_6)
    (power_mated starboard_truss_camera)
    (looks_at starboard_truss_camera truss_starboard_outer)
    (looks_at starboard_truss_camera truss_starboard_inner)
    (networked_to starboard_truss_camera aft_switch)

    ; The mast
    (located_in mast_pallet truss_centre)
    (on_panel node_1_breaker_7 node_1_panel)
    (feeds node_1_breaker_7 mast_pallet)
    (energised node_1_breaker_7)

    (installed_in high_gain_antenna mast_pallet)
    (fastened_with high_gain_antenna hex_11mm)
    (bolted high_gain_antenna)
    (torqued high_gain_antenna)
    (needs_tether high_gain_antenna)
    (powered_by high_gain_antenna node_1_breaker_7)
    (power_mated high_gain_antenna)
    (transmits_on high_gain_antenna ku_band)
    (networked_to high_gain_antenna core_switch)

    (installed_in voice_antenna_1 mast_pallet)
    (fastened_with voice_antenna_1 hex_11mm)
    (bolted voice_antenna_1)
    (torqued voice_antenna_1)
    (needs_tether voice_antenna_1)
    (powered_by voice_antenna_1 node_1_breaker_7)
    (power_mated voice_antenna_1)
    (transmits_on voice_antenna_1 s_band)
    (networked_to voice_antenna_1 core_switch)

    (installed_in mast_floodlight mast_pallet)
    (fastened_with mast_floodlight hex_11mm)
    (bolted mast_floodlight)
    (torqued mast_floodlight)
    (needs_tether mast_floodlight)
    (powered_by mast_floodlight node_1_breaker_7)
    (power_mated mast_floodlight)
    (illuminates mast_floodlight truss_centre)
    (illuminates mast_floodlight lab_roof)

    ; On the laboratory roof
    (located_in lab_roof_pallet lab_roof)
    (on_panel physics_breaker_4 physics_panel)
    (feeds physics_breaker_4 lab_roof_pallet)
    (energised physics_breaker_4)

    (installed_in voice_antenna_2 lab_roof_pallet)
    (fastened_with voice_antenna_2 hex_11mm)
    (bolted voice_antenna_2)
    (torqued voice_antenna_2)
    (needs_tether voice_antenna_2)
    (powered_by voice_antenna_2 physics_breaker_4)
    (power_mated voice_antenna_2)
    (transmits_on voice_antenna_2 s_band)
    (networked_to voice_antenna_2 forward_switch)
    (backs_up voice_antenna_2 voice_antenna_1)

    (installed_in lab_roof_camera lab_roof_pallet)
    (fastened_with lab_roof_camera hex_11mm)
    (bolted lab_roof_camera)
    (torqued lab_roof_camera)
    (needs_tether lab_roof_camera)
    (powered_by lab_roof_camera physics_breaker_4)
    (power_mated lab_roof_camera)
    (looks_at lab_roof_camera lab_roof)
    (networked_to lab_roof_camera forward_switch)
    (failed lab_roof_camera)

    ; Beside the airlock
    (located_in porch_pallet airlock_porch)
    (on_panel node_1_breaker_8 node_1_panel)
    (feeds node_1_breaker_8 porch_pallet)
    (energised node_1_breaker_8)

    (installed_in suit_radio_antenna porch_pallet)
    (fastened_with suit_radio_antenna hex_11mm)
    (bolted suit_radio_antenna)
    (torqued suit_radio_antenna)
    (needs_tether suit_radio_antenna)
    (powered_by suit_radio_antenna node_1_breaker_8)
    (power_mated suit_radio_antenna)
    (transmits_on suit_radio_antenna uhf_band)
    (networked_to suit_radio_antenna core_switch)

    (installed_in porch_floodlight porch_pallet)
    (fastened_with porch_floodlight hex_11mm)
    (bolted porch_floodlight)
    (torqued porch_floodlight)
    (needs_tether porch_floodlight)
    (powered_by porch_floodlight node_1_breaker_8)
    (power_mated porch_floodlight)
    (illuminates porch_floodlight airlock_porch)

    (installed_in porch_camera porch_pallet)
    (fastened_with porch_camera hex_11mm)
    (bolted porch_camera)
    (torqued porch_camera)
    (needs_tether porch_camera)
    (powered_by porch_camera node_1_breaker_8)
    (power_mated porch_camera)
    (looks_at porch_camera airlock_porch)
    (looks_at porch_camera service_module_aft)
    (networked_to porch_camera core_switch)

    ; Stowage
    (located_in main_toolbox node_1)
    (located_in lab_toolbox node_2)
    (located_in hab_toolbox node_3)
    (located_in eva_toolbox equipment_lock)
    (located_in porch_toolbox airlock_porch)
    (located_in suit_locker equipment_lock)
    (located_in safety_locker node_1)
    (located_in lab_locker node_2)
    (located_in hab_locker node_3)
    (located_in truss_spares_locker truss_centre)
    (located_in fluid_spares_bag cargo_module)
    (located_in air_spares_bag cargo_module)
    (located_in electrical_spares_bag service_module)
    (located_in return_bag node_1)
    (located_in trash_bag cargo_module)

    ; Spares
    (stowed_in spare_coolant_pump fluid_spares_bag)
    (fastened_with spare_coolant_pump hex_8mm)
    (circulates spare_coolant_pump coolant_water)
    (spare_for spare_coolant_pump cold_loop_pump_a)
    (spare_for spare_coolant_pump cold_loop_pump_b)
    (spare_for spare_coolant_pump warm_loop_pump_a)
    (spare_for spare_coolant_pump warm_loop_pump_b)
    (spare_for spare_coolant_pump hab_loop_pump_a)
    (spare_for spare_coolant_pump hab_loop_pump_b)

    (stowed_in spare_ammonia_pump truss_spares_locker)
    (fastened_with spare_ammonia_pump hex_11mm)
    (needs_tether spare_ammonia_pump)
    (circulates spare_ammonia_pump ammonia)
    (spare_for spare_ammonia_pump port_loop_pump)
    (spare_for spare_ammonia_pump starboard_loop_pump)

    (stowed_in spare_water_pump fluid_spares_bag)
    (fastened_with spare_water_pump hex_8mm)
    (spare_for spare_water_pump potable_pump)
    (spare_for spare_water_pump dispenser_pump)
    (spare_for spare_water_pump waste_feed_pump)
    (spare_for spare_water_pump brine_pump)
    (spare_for spare_water_pump condensate_pump)

    (stowed_in spare_check_valve fluid_spares_bag)
    (fastened_with spare_check_valve hex_6mm)
    (spare_for spare_check_valve cold_loop_check_valve_a)
    (spare_for spare_check_valve cold_loop_check_valve_b)
    (spare_for spare_check_valve warm_loop_check_valve_a)
    (spare_for spare_check_valve hab_loop_check_valve_a)
    (spare_for spare_check_valve hab_loop_check_valve_b)

    (stowed_in spare_relief_valve fluid_spares_bag)
    (fastened_with spare_relief_valve hex_6mm)
    (spare_for spare_relief_valve cold_loop_relief_valve)
    (spare_for spare_relief_valve warm_loop_relief_valve)
    (spare_for spare_relief_valve hab_loop_relief_valve)
    (spare_for spare_relief_valve waste_tank_relief_valve)
    (spare_for spare_relief_valve oxygen_relief_valve)
    (spare_for spare_relief_valve nitrogen_relief_valve)

    (stowed_in spare_gas_valve fluid_spares_bag)
    (fastened_with spare_gas_valve hex_6mm)
    (spare_for spare_gas_valve oxygen_supply_valve)
    (spare_for spare_gas_valve nitrogen_supply_valve)

    (stowed_in spare_water_filter hab_locker)
    (fastened_with spare_water_filter hex_4mm)
    (traps spare_water_filter sediment)
    (spare_for spare_water_filter potable_prefilter)
    (spare_for spare_water_filter polishing_filter)
    (spare_for spare_water_filter waste_strainer)
    (spare_for spare_water_filter condensate_filter)
    (spare_for spare_water_filter separator_inlet_screen)

    (stowed_in spare_oxygen_tank fluid_spares_bag)
    (fastened_with spare_oxygen_tank hex_8mm)
    (stores spare_oxygen_tank oxygen)
    (spare_for spare_oxygen_tank oxygen_tank_1)
    (spare_for spare_oxygen_tank oxygen_tank_2)

    (stowed_in spare_pressure_sensor electrical_spares_bag)
    (fastened_with spare_pressure_sensor hex_4mm)
    (measures spare_pressure_sensor pressure)
    (spare_for spare_pressure_sensor cold_loop_pressure_sensor)
    (spare_for spare_pressure_sensor warm_loop_pressure_sensor)
    (spare_for spare_pressure_sensor hab_loop_pressure_sensor)
    (spare_for spare_pressure_sensor potable_pressure_sensor)
    (spare_for spare_pressure_sensor oxygen_pressure_sensor)
    (spare_for spare_pressure_sensor nitrogen_pressure_sensor)

    (stowed_in spare_vacuum_pump lab_locker)
    (fastened_with spare_vacuum_pump hex_8mm)
    (spare_for spare_vacuum_pump furnace_vacuum_pump)
    (spare_for spare_vacuum_pump combustion_vacuum_pump)
    (spare_for spare_vacuum_pump freezer_vacuum_pump)
    (spare_for spare_vacuum_pump glovebox_vacuum_pump)

    (stowed_in spare_cabin_fan air_spares_bag)
    (fastened_with spare_cabin_fan hex_6mm)
    (spare_for spare_cabin_fan physics_cabin_fan)
    (spare_for spare_cabin_fan biology_cabin_fan)
    (spare_for spare_cabin_fan biology_standby_fan)
    (spare_for spare_cabin_fan quarters_cabin_fan)
    (spare_for spare_cabin_fan quarters_standby_fan)
    (spare_for spare_cabin_fan galley_cabin_fan)
    (spare_for spare_cabin_fan node_1_cabin_fan)
    (spare_for spare_cabin_fan service_cabin_fan)
    (spare_for spare_cabin_fan cargo_cabin_fan)

    (stowed_in spare_rack_fan electrical_spares_bag)
    (fastened_with spare_rack_fan hex_6mm)
    (spare_for spare_rack_fan furnace_fan)
    (spare_for spare_rack_fan combustion_fan)
    (spare_for spare_rack_fan freezer_fan)
    (spare_for spare_rack_fan glovebox_blower)
    (spare_for spare_rack_fan core_avionics_fan)
    (spare_for spare_rack_fan forward_avionics_fan)
    (spare_for spare_rack_fan aft_avionics_fan)

    (stowed_in spare_dust_filter air_spares_bag)
    (fastened_with spare_dust_filter hex_4mm)
    (traps spare_dust_filter dust)
    (spare_for spare_dust_filter physics_dust_filter)
    (spare_for spare_dust_filter biology_dust_filter)
    (spare_for spare_dust_filter quarters_dust_filter)
    (spare_for spare_dust_filter galley_dust_filter)
    (spare_for spare_dust_filter node_1_dust_filter)
    (spare_for spare_dust_filter service_dust_filter)
    (spare_for spare_dust_filter cargo_dust_filter)

    (stowed_in spare_charcoal_filter hab_locker)
    (fastened_with spare_charcoal_filter hex_4mm)
    (traps spare_charcoal_filter trace_organics)
    (spare_for spare_charcoal_filter physics_charcoal_filter)
    (spare_for spare_charcoal_filter biology_charcoal_filter)
    (spare_for spare_charcoal_filter quarters_charcoal_filter)
    (spare_for spare_charcoal_filter galley_charcoal_filter)
    (spare_for spare_charcoal_filter service_charcoal_filter)

    (stowed_in spare_smoke_sensor lab_locker)
    (fastened_with spare_smoke_sensor hex_4mm)
    (measures spare_smoke_sensor smoke_density)
    (spare_for spare_smoke_sensor physics_smoke_sensor)
    (spare_for spare_smoke_sensor biology_smoke_sensor)
    (spare_for spare_smoke_sensor quarters_smoke_sensor)
    (spare_for spare_smoke_sensor galley_smoke_sensor)
    (spare_for spare_smoke_sensor node_1_smoke_sensor)
    (spare_for spare_smoke_sensor service_smoke_sensor)
    (spare_for spare_smoke_sensor cargo_bay_alarm_head)

    (stowed_in spare_cabin_light hab_locker)
    (fastened_with spare_cabin_light hex_4mm)
    (spare_for spare_cabin_light physics_light)
    (spare_for spare_cabin_light biology_light)
    (spare_for spare_cabin_light quarters_light)
    (spare_for spare_cabin_light galley_light)
    (spare_for spare_cabin_light node_1_light)
    (spare_for spare_cabin_light service_light)
    (spare_for spare_cabin_light cargo_light)

    (stowed_in spare_computer electrical_spares_bag)
    (fastened_with spare_computer hex_6mm)
    (spare_for spare_computer command_computer)
    (spare_for spare_computer life_support_computer)
    (spare_for spare_computer thermal_computer)
    (spare_for spare_computer payload_computer)
    (spare_for spare_computer power_computer)
    (spare_for spare_computer standby_computer)

    (stowed_in spare_battery truss_spares_locker)
    (fastened_with spare_battery hex_11mm)
    (needs_tether spare_battery)
    (spare_for spare_battery port_battery_1)
    (spare_for spare_battery port_battery_2)
    (spare_for spare_battery port_battery_3)
    (spare_for spare_battery starboard_battery_1)
    (spare_for spare_battery starboard_battery_2)
    (spare_for spare_battery starboard_battery_3)

    (stowed_in spare_floodlight truss_spares_locker)
    (fastened_with spare_floodlight hex_11mm)
    (needs_tether spare_floodlight)
    (spare_for spare_floodlight port_floodlight)
    (spare_for spare_floodlight starboard_floodlight)
    (spare_for spare_floodlight mast_floodlight)
    (spare_for spare_floodlight porch_floodlight)

    (stowed_in spare_video_camera truss_spares_locker)
    (fastened_with spare_video_camera hex_11mm)
    (needs_tether spare_video_camera)
    (spare_for spare_video_camera port_truss_camera)
    (spare_for spare_video_camera starboard_truss_camera)
    (spare_for spare_video_camera lab_roof_camera)
    (spare_for spare_video_camera porch_camera)

    (stowed_in spare_voice_antenna truss_spares_locker)
    (fastened_with spare_voice_antenna hex_11mm)
    (needs_tether spare_voice_antenna)
    (transmits_on spare_voice_antenna s_band)
    (spare_for spare_voice_antenna voice_antenna_1)
    (spare_for spare_voice_antenna voice_antenna_2)

    ; Tools, tethers and supplies
    (stowed_in ratchet_1 main_toolbox)
    (drives ratchet_1 hex_4mm)
    (drives ratchet_1 hex_6mm)
    (drives ratchet_1 hex_8mm)

    (stowed_in ratchet_2 lab_toolbox)
    (drives ratchet_2 hex_4mm)
    (drives ratchet_2 hex_6mm)
    (drives ratchet_2 hex_8mm)

    (stowed_in ratchet_3 hab_toolbox)
    (drives ratchet_3 hex_4mm)
    (drives ratchet_3 hex_6mm)
    (drives ratchet_3 hex_8mm)

    (stowed_in ratchet_4 hab_toolbox)
    (drives ratchet_4 hex_4mm)

    (stowed_in ratchet_5 eva_toolbox)
    (drives ratchet_5 hex_11mm)

    (stowed_in ratchet_6 porch_toolbox)
    (drives ratchet_6 hex_8mm)
    (drives ratchet_6 hex_11mm)

    (stowed_in power_driver_1 main_toolbox)
    (drives power_driver_1 hex_6mm)
    (drives power_driver_1 hex_8mm)
    (recharges_at power_driver_1 node_1_panel)

    (stowed_in power_driver_2 lab_toolbox)
    (drives power_driver_2 hex_4mm)
    (drives power_driver_2 hex_6mm)
    (recharges_at power_driver_2 node_2_panel)

    (stowed_in power_driver_3 eva_toolbox)
    (drives power_driver_3 hex_8mm)
    (drives power_driver_3 hex_11mm)
    (recharges_at power_driver_3 node_1_panel)

    (stowed_in torque_wrench_1 main_toolbox)
    (torques torque_wrench_1 hex_4mm)
    (torques torque_wrench_1 hex_6mm)
    (torques torque_wrench_1 hex_8mm)

    (stowed_in torque_wrench_2 lab_toolbox)
    (torques torque_wrench_2 hex_4mm)
    (torques torque_wrench_2 hex_6mm)
    (torques torque_wrench_2 hex_8mm)

    (stowed_in torque_wrench_3 hab_toolbox)
    (torques torque_wrench_3 hex_4mm)
    (torques torque_wrench_3 hex_6mm)
    (torques torque_wrench_3 hex_8mm)

    (stowed_in click_wrench_small main_toolbox)
    (torques click_wrench_small hex_4mm)

    (stowed_in torque_wrench_5 eva_toolbox)
    (torques torque_wrench_5 hex_11mm)

    (stowed_in torque_wrench_6 porch_toolbox)
    (torques torque_wrench_6 hex_8mm)
    (torques torque_wrench_6 hex_11mm)

    (stowed_in multimeter_1 main_toolbox)
    (reads multimeter_1 voltage)
    (reads multimeter_1 resistance)

    (stowed_in multimeter_2 lab_toolbox)
    (reads multimeter_2 voltage)
    (reads multimeter_2 resistance)
    (reads multimeter_2 temperature)

    (stowed_in multimeter_3 hab_toolbox)
    (reads multimeter_3 voltage)
    (reads multimeter_3 resistance)

    (stowed_in moisture_detector_1 lab_toolbox)
    (sniffs moisture_detector_1 coolant_water)
    (sniffs moisture_detector_1 condensate)
    (recharges_at moisture_detector_1 node_2_panel)

    (stowed_in moisture_detector_2 hab_toolbox)
    (sniffs moisture_detector_2 coolant_water)
    (sniffs moisture_detector_2 potable_water)
    (sniffs moisture_detector_2 waste_water)
    (sniffs moisture_detector_2 condensate)
    (recharges_at moisture_detector_2 node_3_panel)

    (stowed_in ultrasonic_leak_detector main_toolbox)
    (sniffs ultrasonic_leak_detector oxygen)
    (sniffs ultrasonic_leak_detector nitrogen)
    (sniffs ultrasonic_leak_detector exhaust_gas)
    (recharges_at ultrasonic_leak_detector node_1_panel)

    (stowed_in ammonia_detector eva_toolbox)
    (sniffs ammonia_detector ammonia)
    (recharges_at ammonia_detector node_1_panel)

    (stowed_in pressure_calibrator main_toolbox)
    (reference_for pressure_calibrator pressure)
    (reference_for pressure_calibrator flow_rate)

    (stowed_in span_gas_kit lab_locker)
    (reference_for span_gas_kit carbon_dioxide_level)
    (reference_for span_gas_kit oxygen_level)
    (reference_for span_gas_kit smoke_density)

    (stowed_in dry_block_calibrator lab_toolbox)
    (reference_for dry_block_calibrator temperature)

    (stowed_in borescope_1 lab_toolbox)
    (probes borescope_1 cold_loop)
    (probes borescope_1 warm_loop)
    (probes borescope_1 physics_exhaust)
    (uploads_to borescope_1 payload_computer)

    (stowed_in borescope_2 hab_toolbox)
    (probes borescope_2 hab_loop)
    (probes borescope_2 potable_main)
    (probes borescope_2 waste_main)
    (uploads_to borescope_2 command_computer)

    (stowed_in cabin_camera main_toolbox)
    (uploads_to cabin_camera command_computer)
    (recharges_at cabin_camera node_1_panel)

    (stowed_in lab_camera lab_locker)
    (uploads_to lab_camera command_computer)
    (recharges_at lab_camera node_2_panel)

    (stowed_in eva_camera eva_toolbox)
    (uploads_to eva_camera command_computer)
    (recharges_at eva_camera node_1_panel)

    (stowed_in coolant_vent_hose lab_toolbox)
    (rated_for coolant_vent_hose coolant_water)

    (stowed_in water_vent_hose hab_toolbox)
    (rated_for water_vent_hose potable_water)
    (rated_for water_vent_hose condensate)
    (rated_for water_vent_hose coolant_water)

    (stowed_in waste_vent_hose hab_locker)
    (rated_for waste_vent_hose waste_water)

    (stowed_in gas_vent_hose main_toolbox)
    (rated_for gas_vent_hose oxygen)
    (rated_for gas_vent_hose nitrogen)
    (rated_for gas_vent_hose exhaust_gas)

    (stowed_in ammonia_vent_hose porch_toolbox)
    (rated_for ammonia_vent_hose ammonia)

    (stowed_in lab_vacuum_cleaner lab_locker)
    (picks_up lab_vacuum_cleaner dust)
    (picks_up lab_vacuum_cleaner microbes)
    (recharges_at lab_vacuum_cleaner node_2_panel)

    (stowed_in hab_vacuum_cleaner hab_locker)
    (picks_up hab_vacuum_cleaner dust)
    (recharges_at hab_vacuum_cleaner node_3_panel)

    (stowed_in safety_tether_1 suit_locker)
    (anchors_at safety_tether_1 airlock_porch)
    (anchors_at safety_tether_1 truss_centre)

    (stowed_in safety_tether_2 suit_locker)
    (anchors_at safety_tether_2 airlock_porch)

    (stowed_in safety_tether_3 eva_toolbox)
    (anchors_at safety_tether_3 airlock_porch)
    (anchors_at safety_tether_3 truss_centre)

    (stowed_in safety_tether_4 eva_toolbox)
    (anchors_at safety_tether_4 airlock_porch)

    (stowed_in equipment_tether_1 eva_toolbox)
    (hooks_onto equipment_tether_1 port_thermal_pallet)
    (hooks_onto equipment_tether_1 port_battery_pallet)
    (hooks_onto equipment_tether_1 starboard_thermal_pallet)
    (hooks_onto equipment_tether_1 starboard_battery_pallet)
    (hooks_onto equipment_tether_1 mast_pallet)
    (hooks_onto equipment_tether_1 lab_roof_pallet)
    (hooks_onto equipment_tether_1 porch_pallet)

    (stowed_in equipment_tether_2 eva_toolbox)
    (hooks_onto equipment_tether_2 port_thermal_pallet)
    (hooks_onto equipment_tether_2 port_battery_pallet)
    (hooks_onto equipment_tether_2 starboard_thermal_pallet)
    (hooks_onto equipment_tether_2 starboard_battery_pallet)
    (hooks_onto equipment_tether_2 mast_pallet)
    (hooks_onto equipment_tether_2 lab_roof_pallet)
    (hooks_onto equipment_tether_2 porch_pallet)

    (stowed_in equipment_tether_3 porch_toolbox)
    (hooks_onto equipment_tether_3 port_thermal_pallet)
    (hooks_onto equipment_tether_3 port_battery_pallet)
    (hooks_onto equipment_tether_3 starboard_thermal_pallet)
    (hooks_onto equipment_tether_3 starboard_battery_pallet)

    (stowed_in equipment_tether_4 porch_toolbox)
    (hooks_onto equipment_tether_4 mast_pallet)
    (hooks_onto equipment_tether_4 lab_roof_pallet)
    (hooks_onto equipment_tether_4 porch_pallet)

    (stowed_in coolant_seal_kit lab_locker)
    (rated_for coolant_seal_kit coolant_water)

    (stowed_in water_seal_kit hab_locker)
    (rated_for water_seal_kit potable_water)
    (rated_for water_seal_kit waste_water)
    (rated_for water_seal_kit condensate)

    (stowed_in gas_seal_kit fluid_spares_bag)
    (rated_for gas_seal_kit oxygen)
    (rated_for gas_seal_kit nitrogen)

    (stowed_in fan_grease main_toolbox)
    (suits_bearings_of fan_grease physics_cabin_fan)
    (suits_bearings_of fan_grease biology_cabin_fan)
    (suits_bearings_of fan_grease biology_standby_fan)
    (suits_bearings_of fan_grease quarters_cabin_fan)
    (suits_bearings_of fan_grease quarters_standby_fan)
    (suits_bearings_of fan_grease galley_cabin_fan)
    (suits_bearings_of fan_grease node_1_cabin_fan)
    (suits_bearings_of fan_grease service_cabin_fan)
    (suits_bearings_of fan_grease cargo_cabin_fan)

    (stowed_in vacuum_grease lab_locker)
    (suits_bearings_of vacuum_grease furnace_vacuum_pump)
    (suits_bearings_of vacuum_grease combustion_vacuum_pump)
    (suits_bearings_of vacuum_grease freezer_vacuum_pump)
    (suits_bearings_of vacuum_grease glovebox_vacuum_pump)

    ; What the crew wear
    (stowed_in goggles_1 safety_locker)
    (protects_against goggles_1 coolant_water)
    (protects_against goggles_1 waste_water)

    (stowed_in goggles_2 safety_locker)
    (protects_against goggles_2 coolant_water)
    (protects_against goggles_2 waste_water)
    (protects_against goggles_2 dust)

    (stowed_in goggles_3 lab_locker)
    (protects_against goggles_3 coolant_water)
    (protects_against goggles_3 waste_water)

    (stowed_in goggles_4 hab_locker)
    (protects_against goggles_4 coolant_water)
    (protects_against goggles_4 waste_water)
    (protects_against goggles_4 dust)

    (stowed_in dust_mask_1 safety_locker)
    (protects_against dust_mask_1 dust)

    (stowed_in dust_mask_2 lab_locker)
    (protects_against dust_mask_2 dust)
    (protects_against dust_mask_2 microbes)

    (stowed_in dust_mask_3 hab_locker)
    (protects_against dust_mask_3 dust)
    (protects_against dust_mask_3 microbes)

    (stowed_in gloves_1 safety_locker)
    (sized_for gloves_1 commander)
    (protects_against gloves_1 trace_organics)
    (protects_against gloves_1 microbes)

    (stowed_in gloves_2 safety_locker)
    (sized_for gloves_2 flight_engineer_1)
    (protects_against gloves_2 trace_organics)
    (protects_against gloves_2 microbes)

    (stowed_in gloves_3 lab_locker)
    (sized_for gloves_3 flight_engineer_2)
    (protects_against gloves_3 trace_organics)
    (protects_against gloves_3 microbes)

    (stowed_in gloves_4 hab_locker)
    (sized_for gloves_4 flight_engineer_3)
    (protects_against gloves_4 trace_organics)
    (protects_against gloves_4 waste_water)

    (stowed_in spacesuit_1 suit_locker)
    (sized_for spacesuit_1 ev1)
    (rated_for spacesuit_1 oxygen)

    (stowed_in spacesuit_2 suit_locker)
    (sized_for spacesuit_2 ev2)
    (rated_for spacesuit_2 oxygen)

    ; Came up on the last cargo flight, and not yet catalogued
    (stowed_in cargo_item_114 main_toolbox)
    (torques cargo_item_114 hex_6mm)
    (torques cargo_item_114 hex_8mm)

    (stowed_in cargo_item_115 lab_locker)
    (protects_against cargo_item_115 dust)
    (protects_against cargo_item_115 microbes)

    (stowed_in cargo_item_121 eva_toolbox)
    (drives cargo_item_121 hex_11mm)
    (recharges_at cargo_item_121 node_1_panel)

    (stowed_in splash_goggles hab_locker)
    (protects_against splash_goggles coolant_water)
    (protects_against splash_goggles waste_water)
  )

  ; The spare pump is running in the cold loop, and the failed one is packed for return.
  (:goal (and
    (installed_in spare_coolant_pump cold_loop_rack)
    (leak_checked spare_coolant_pump)
    (checked_out spare_coolant_pump)
    (stowed_in cold_loop_pump_a return_bag)
    (not (cover_open cold_loop_rack))))
)
