(define (problem biolab)
  (:domain cell_culture)
  (:objects
    hela_flask cho_flask new_flask_1 new_flask_2 - flask
    tube_a tube_b tube_c tube_d tube_e blood_tube_1 blood_tube_2 - tube
    hek_vial empty_vial_1 empty_vial_2 - cryovial
    assay_plate six_well_plate - plate
    dmem rpmi - medium
    fetal_bovine_serum - serum
    trypan_blue crystal_violet - stain
    dmso - cryoprotectant
    pbs hanks_buffer - buffer
    trypsin accutase - enzyme
    main_bench - bench
    fridge_1 - fridge
    minus_20_freezer minus_80_freezer - freezer
    plastics_cupboard - cupboard
    ice_bucket_1 - ice_bucket
    upper_incubator lower_incubator - incubator
    hood_1 hood_2 - hood
    sash_1 sash_2 - sash
    water_bath_1 - water_bath
    benchtop_centrifuge microfuge - centrifuge
    inverted_microscope - microscope
    vortex_mixer - vortexer
    vacuum_line_1 vacuum_line_2 - aspirator
    p20 p200 p1000 p5000 - pipette
    clear_tips yellow_tips blue_tips macro_tips - tip_box
    sharps_bin biohazard_bin general_waste - bin
    marker_pen - marker
    ethanol virkon - disinfectant
    haemocytometer - counting_chamber)
  (:init
    (in hela_flask upper_incubator) (in assay_plate upper_incubator) (in cho_flask lower_incubator)
    (in new_flask_1 plastics_cupboard) (in new_flask_2 plastics_cupboard) (in tube_c plastics_cupboard)
    (in tube_d plastics_cupboard) (in tube_e plastics_cupboard)
    (in six_well_plate plastics_cupboard) (in crystal_violet plastics_cupboard)
    (in dmem fridge_1) (in hanks_buffer fridge_1) (in blood_tube_1 fridge_1) (in blood_tube_2 fridge_1)
    (in accutase fridge_1) (in fetal_bovine_serum minus_20_freezer) (in hek_vial minus_80_freezer)
    (in pbs hood_1) (in trypsin hood_1) (in tube_a hood_1) (in trypan_blue hood_1) (in rpmi hood_2)
    (in tube_b hood_2) (in dmso hood_2) (in empty_vial_1 hood_2) (in empty_vial_2 hood_2)
    (on hood_2) (raised sash_2)
    (sash_of sash_1 hood_1) (sash_of sash_2 hood_2) (serves vacuum_line_1 hood_1)
    (serves vacuum_line_2 hood_2)
    (stands_on hood_1 main_bench) (stands_on hood_2 main_bench) (stands_on water_bath_1 main_bench)
    (stands_on inverted_microscope main_bench)
    (has_liquid hela_flask) (has_liquid cho_flask) (has_liquid assay_plate) (has_liquid hek_vial)
    (has_liquid blood_tube_1) (has_liquid blood_tube_2)
    (has_cells hela_flask) (has_cells cho_flask) (has_cells assay_plate) (has_cells hek_vial)
    (has_cells blood_tube_1) (has_cells blood_tube_2)
    (adherent hela_flask) (adherent assay_plate)
    (fits clear_tips p20) (fits yellow_tips p200) (fits blue_tips p1000) (fits macro_tips p5000)
    (takes_tips sharps_bin))
  (:goal (and)))
