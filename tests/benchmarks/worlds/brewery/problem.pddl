(define (problem brewery)
  (:domain brewing)
  (:objects
    maya tom - worker
    cellar brewhouse chemical_store cold_room lab packaging_hall - area
    fv1 fv2 fv3 fv4 - fermenter
    bbt1 bbt2 bbt3 - bright_tank
    copper - kettle
    fv1_outlet fv2_outlet fv3_outlet fv4_outlet bbt1_outlet bbt2_outlet bbt3_outlet copper_outlet - valve
    cellar_pump wort_pump - pump
    red_hose blue_hose long_hose short_hose spare_hose - hose
    caustic_soda - caustic
    nitric_acid - acid
    peracetic - sanitiser
    ale_yeast lager_yeast saison_yeast - yeast
    citra cascade fuggles goldings mosaic saaz - hops
    isinglass silica_sol - finings
    hydrometer_1 - hydrometer
    ph_meter_1 - ph_meter
    jar_a jar_b jar_c - jar
    keg_1 keg_2 keg_3 keg_4 keg_5 keg_6 keg_7 keg_8 keg_9 keg_10 - keg)
  (:init
    (in_area maya cellar) (in_area tom cellar)
    (sited fv1 cellar) (sited fv2 cellar) (sited fv3 cellar) (sited fv4 cellar) (sited bbt1 cellar)
    (sited bbt2 cellar) (sited cellar_pump cellar) (sited copper brewhouse) (sited wort_pump brewhouse)
    (sited bbt3 packaging_hall)
    (kept red_hose cellar) (kept blue_hose cellar) (kept short_hose cellar) (kept jar_a cellar)
    (kept jar_b cellar) (kept long_hose brewhouse) (kept caustic_soda chemical_store)
    (kept nitric_acid chemical_store) (kept peracetic chemical_store)
    (kept ale_yeast cold_room) (kept lager_yeast cold_room) (kept citra cold_room) (kept cascade cold_room)
    (kept fuggles cold_room) (kept isinglass cold_room)
    (kept goldings cold_room) (kept mosaic cold_room) (kept saaz cold_room) (kept saison_yeast cold_room)
    (kept silica_sol cold_room) (kept spare_hose chemical_store) (kept hydrometer_1 lab) (kept ph_meter_1 lab)
    (kept jar_c lab)
    (kept keg_1 packaging_hall) (kept keg_2 packaging_hall) (kept keg_3 packaging_hall)
    (kept keg_4 packaging_hall) (kept keg_5 packaging_hall) (kept keg_6 packaging_hall)
    (kept keg_7 packaging_hall) (kept keg_8 packaging_hall)
    (kept keg_9 packaging_hall) (kept keg_10 packaging_hall)
    (outlet_of fv1_outlet fv1) (outlet_of fv2_outlet fv2) (outlet_of fv3_outlet fv3)
    (outlet_of fv4_outlet fv4) (outlet_of bbt1_outlet bbt1) (outlet_of bbt2_outlet bbt2)
    (outlet_of bbt3_outlet bbt3) (outlet_of copper_outlet copper)
    (holds_beer fv1) (holds_beer fv2) (holds_beer bbt3) (holds_beer copper) (pressurised fv1)
    (pressurised fv2) (pressurised fv3) (sterile fv4) (sterile bbt1) (washed fv4) (washed bbt1))
  (:goal (and)))
