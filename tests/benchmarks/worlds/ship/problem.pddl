(define (problem ship)
  (:domain engine_room)
  (:objects
    chief second_engineer cadet - engineer
    store workshop control_room pump_room generator_flat purifier_room - place
    ring_spanner socket_wrench - spanner
    multimeter_1 - multimeter
    grease_gun_1 - grease_gun
    wire_brush_1 - wire_brush
    sounding_tape_1 - sounding_tape
    turning_bar_1 - turning_bar
    oil_can_1 - oil_can
    drip_tray_1 drip_tray_2 - drip_tray
    red_padlock blue_padlock - padlock
    sample_bottle_1 sample_bottle_2 sample_bottle_3 - sample_bottle
    fuel_element_a fuel_element_b spare_fuel_element - filter_element
    impeller_1 impeller_2 spare_impeller - impeller
    cooler_anode spare_anode - anode
    port_basket starboard_basket - strainer_basket
    injector_1 spare_injector - injector
    seawater_pump_1 seawater_pump_2 bilge_pump - pump
    port_generator starboard_generator - generator
    air_compressor - compressor
    fuel_filter_a fuel_filter_b - filter
    port_strainer starboard_strainer - strainer
    lube_oil_cooler - cooler
    inlet_valve_a inlet_valve_b outlet_valve_a outlet_valve_b suction_valve_1 suction_valve_2
    discharge_valve_1 discharge_valve_2 port_sea_valve starboard_sea_valve cooler_inlet_valve
    cooler_bypass_valve port_fuel_valve starboard_fuel_valve - valve
    pump_breaker_1 pump_breaker_2 bilge_breaker compressor_breaker port_starter_breaker
    starboard_starter_breaker - breaker
    filter_cover_a filter_cover_b pump_cover_1 pump_cover_2 port_strainer_lid starboard_strainer_lid
    cooler_end_cover port_rocker_cover - cover
    day_tank settling_tank sludge_tank - tank
    oily_waste_bin scrap_bin - waste_bin)
  (:init
    (at chief store) (at second_engineer store) (at cadet store)
    (stored ring_spanner store) (stored socket_wrench store) (stored multimeter_1 store)
    (stored grease_gun_1 store) (stored wire_brush_1 store) (stored sounding_tape_1 store)
    (stored turning_bar_1 store) (stored oil_can_1 store) (stored drip_tray_1 store)
    (stored drip_tray_2 store) (stored red_padlock store) (stored blue_padlock store)
    (stored sample_bottle_1 store) (stored sample_bottle_2 store) (stored sample_bottle_3 store)
    (stored spare_fuel_element store) (stored spare_impeller store) (stored spare_anode store)
    (stored spare_injector store)
    (located fuel_filter_a purifier_room) (located fuel_filter_b purifier_room)
    (located inlet_valve_a purifier_room) (located inlet_valve_b purifier_room)
    (located outlet_valve_a purifier_room) (located outlet_valve_b purifier_room)
    (located day_tank purifier_room) (located settling_tank purifier_room)
    (located sludge_tank purifier_room) (located oily_waste_bin purifier_room)
    (located seawater_pump_1 pump_room) (located seawater_pump_2 pump_room) (located bilge_pump pump_room)
    (located suction_valve_1 pump_room) (located suction_valve_2 pump_room)
    (located discharge_valve_1 pump_room) (located discharge_valve_2 pump_room)
    (located port_strainer pump_room) (located starboard_strainer pump_room)
    (located port_sea_valve pump_room) (located starboard_sea_valve pump_room)
    (located pump_breaker_1 pump_room) (located pump_breaker_2 pump_room) (located bilge_breaker pump_room)
    (located port_generator generator_flat) (located starboard_generator generator_flat)
    (located air_compressor generator_flat) (located lube_oil_cooler generator_flat)
    (located cooler_inlet_valve generator_flat) (located cooler_bypass_valve generator_flat)
    (located port_fuel_valve generator_flat) (located starboard_fuel_valve generator_flat)
    (located port_starter_breaker generator_flat) (located starboard_starter_breaker generator_flat)
    (located compressor_breaker control_room) (located scrap_bin workshop)
    (supplies inlet_valve_a fuel_filter_a) (supplies inlet_valve_b fuel_filter_b)
    (supplies suction_valve_1 seawater_pump_1) (supplies suction_valve_2 seawater_pump_2)
    (supplies port_sea_valve port_strainer) (supplies starboard_sea_valve starboard_strainer)
    (supplies cooler_inlet_valve lube_oil_cooler) (supplies port_fuel_valve port_generator)
    (supplies starboard_fuel_valve starboard_generator)
    (feeds pump_breaker_1 seawater_pump_1) (feeds pump_breaker_2 seawater_pump_2)
    (feeds bilge_breaker bilge_pump) (feeds compressor_breaker air_compressor)
    (feeds port_starter_breaker port_generator) (feeds starboard_starter_breaker starboard_generator)
    (live pump_breaker_1) (live pump_breaker_2) (live bilge_breaker) (live compressor_breaker)
    (live port_starter_breaker) (live starboard_starter_breaker)
    (running seawater_pump_1) (running port_generator) (running air_compressor)
    (is_open inlet_valve_a) (is_open outlet_valve_a) (is_open suction_valve_1) (is_open suction_valve_2)
    (is_open discharge_valve_1) (is_open discharge_valve_2) (is_open port_sea_valve)
    (is_open cooler_inlet_valve) (is_open port_fuel_valve) (is_open starboard_fuel_valve)
    (covers filter_cover_a fuel_filter_a) (covers filter_cover_b fuel_filter_b)
    (covers pump_cover_1 seawater_pump_1) (covers pump_cover_2 seawater_pump_2)
    (covers port_strainer_lid port_strainer) (covers starboard_strainer_lid starboard_strainer)
    (covers cooler_end_cover lube_oil_cooler) (covers port_rocker_cover port_generator)
    (fitted fuel_element_a fuel_filter_a) (fitted fuel_element_b fuel_filter_b)
    (fitted impeller_1 seawater_pump_1) (fitted impeller_2 seawater_pump_2)
    (fitted cooler_anode lube_oil_cooler) (fitted port_basket port_strainer)
    (fitted starboard_basket starboard_strainer) (fitted injector_1 port_generator)
    (suits fuel_element_a fuel_filter_a) (suits spare_fuel_element fuel_filter_a)
    (suits fuel_element_b fuel_filter_b) (suits spare_fuel_element fuel_filter_b)
    (suits impeller_1 seawater_pump_1) (suits spare_impeller seawater_pump_1)
    (suits impeller_2 seawater_pump_2) (suits spare_impeller seawater_pump_2)
    (suits cooler_anode lube_oil_cooler) (suits spare_anode lube_oil_cooler)
    (suits port_basket port_strainer) (suits starboard_basket starboard_strainer)
    (suits injector_1 port_generator) (suits spare_injector port_generator)
    (clean spare_fuel_element) (clean spare_impeller) (clean spare_anode) (clean spare_injector))
  (:goal (and)))
