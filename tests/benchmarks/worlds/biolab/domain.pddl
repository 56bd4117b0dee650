(define (domain cell_culture)
  (:requirements :strips :typing :negative-preconditions)
  (:types
    labware station pipette tip_box bin marker disinfectant counting_chamber sash - object
    vessel reagent - labware
    flask tube cryovial plate - vessel
    additive buffer enzyme - reagent
    medium serum stain cryoprotectant - additive
    bench storage ice_bucket incubator device - station
    fridge freezer cupboard - storage
    hood water_bath centrifuge microscope vortexer aspirator - device)
  (:predicates
    (in ?x - labware ?s - station) (on ?d - device) (sash_of ?s - sash ?h - hood) (raised ?s - sash)
    (disinfected ?x - labware) (uncapped ?x - labware) (has_liquid ?v - vessel) (has_cells ?v - vessel)
    (adherent ?v - vessel) (pelleted ?v - vessel) (rinsed ?v - vessel) (contains ?v - vessel ?r - reagent)
    (warm ?x - labware) (cold ?x - labware) (tipped ?p - pipette) (fits ?b - tip_box ?p - pipette)
    (takes_tips ?b - bin) (labelled ?v - vessel) (observed ?v - vessel) (counted ?v - vessel)
    (mixed ?x - labware) (stands_on ?d - device ?b - bench) (serves ?a - aspirator ?h - hood)
    (wiped ?h - hood))

  (:action switch_on
    :parameters (?device - device ?bench - bench)
    :precondition (and (stands_on ?device ?bench) (not (on ?device)))
    :effect (and (on ?device)))
  (:action switch_off
    :parameters (?device - device ?bench - bench)
    :precondition (and (stands_on ?device ?bench) (on ?device))
    :effect (and (not (on ?device))))
  (:action raise_sash
    :parameters (?sash - sash ?hood - hood)
    :precondition (and (sash_of ?sash ?hood) (not (raised ?sash)))
    :effect (and (raised ?sash)))
  (:action lower_sash
    :parameters (?sash - sash ?hood - hood)
    :precondition (and (sash_of ?sash ?hood) (raised ?sash))
    :effect (and (not (raised ?sash))))
  (:action clean_hood
    :parameters (?hood - hood ?sash - sash ?disinfectant - disinfectant)
    :precondition (and (sash_of ?sash ?hood) (raised ?sash))
    :effect (and (wiped ?hood)))
  (:action retrieve
    :parameters (?item - labware ?from - station ?bench - bench)
    :precondition (and (in ?item ?from) (not (in ?item ?bench)))
    :effect (and (in ?item ?bench) (not (in ?item ?from)) (not (disinfected ?item))))
  (:action store
    :parameters (?item - labware ?from - station ?storage - storage)
    :precondition (and (in ?item ?from) (not (uncapped ?item)))
    :effect (and (in ?item ?storage) (not (in ?item ?from))))
  (:action spray
    :parameters (?item - labware ?disinfectant - disinfectant ?bench - bench)
    :precondition (and (in ?item ?bench))
    :effect (and (disinfected ?item)))
  (:action load_hood
    :parameters (?item - labware ?bench - bench ?hood - hood ?sash - sash)
    :precondition (and (in ?item ?bench) (disinfected ?item) (on ?hood) (sash_of ?sash ?hood)
      (raised ?sash))
    :effect (and (in ?item ?hood) (not (in ?item ?bench))))
  (:action warm
    :parameters (?item - labware ?from - station ?bath - water_bath)
    :precondition (and (in ?item ?from) (on ?bath) (not (uncapped ?item)))
    :effect (and (in ?item ?bath) (not (in ?item ?from)) (warm ?item) (not (cold ?item))))
  (:action chill
    :parameters (?item - labware ?from - station ?ice - ice_bucket)
    :precondition (and (in ?item ?from) (not (uncapped ?item)))
    :effect (and (in ?item ?ice) (not (in ?item ?from)) (cold ?item) (not (warm ?item))))
  (:action incubate
    :parameters (?vessel - vessel ?from - station ?incubator - incubator)
    :precondition (and (in ?vessel ?from) (not (uncapped ?vessel)))
    :effect (and (in ?vessel ?incubator) (not (in ?vessel ?from))))
  (:action uncap
    :parameters (?item - labware ?hood - hood)
    :precondition (and (in ?item ?hood) (not (uncapped ?item)))
    :effect (and (uncapped ?item)))
  (:action cap
    :parameters (?item - labware ?hood - hood)
    :precondition (and (in ?item ?hood) (uncapped ?item))
    :effect (and (not (uncapped ?item))))
  (:action attach_tip
    :parameters (?pipette - pipette ?box - tip_box)
    :precondition (and (fits ?box ?pipette) (not (tipped ?pipette)))
    :effect (and (tipped ?pipette)))
  (:action eject_tip
    :parameters (?pipette - pipette ?bin - bin)
    :precondition (and (tipped ?pipette) (takes_tips ?bin))
    :effect (and (not (tipped ?pipette))))
  (:action aspirate
    :parameters (?vessel - vessel ?aspirator - aspirator ?hood - hood)
    :precondition (and (in ?vessel ?hood) (uncapped ?vessel) (has_liquid ?vessel) (serves ?aspirator ?hood))
    :effect (and (not (has_liquid ?vessel))))
  (:action add
    :parameters (?additive - additive ?vessel - vessel ?pipette - pipette ?hood - hood)
    :precondition (and (in ?additive ?hood) (in ?vessel ?hood) (uncapped ?vessel) (tipped ?pipette))
    :effect (and (has_liquid ?vessel) (contains ?vessel ?additive)))
  (:action rinse
    :parameters (?vessel - vessel ?buffer - buffer ?pipette - pipette ?hood - hood)
    :precondition (and (in ?buffer ?hood) (in ?vessel ?hood) (uncapped ?vessel) (not (has_liquid ?vessel))
      (tipped ?pipette))
    :effect (and (rinsed ?vessel)))
  (:action trypsinise
    :parameters (?flask - flask ?enzyme - enzyme ?pipette - pipette ?hood - hood)
    :precondition (and (in ?enzyme ?hood) (in ?flask ?hood) (uncapped ?flask) (rinsed ?flask)
      (adherent ?flask) (tipped ?pipette))
    :effect (and (not (adherent ?flask)) (has_liquid ?flask)))
  (:action transfer
    :parameters (?from - vessel ?to - vessel ?pipette - pipette ?hood - hood)
    :precondition (and (in ?from ?hood) (in ?to ?hood) (uncapped ?from) (uncapped ?to) (has_liquid ?from)
      (not (adherent ?from)) (tipped ?pipette))
    :effect (and (has_liquid ?to) (has_cells ?to)))
  (:action resuspend
    :parameters (?vessel - vessel ?pipette - pipette ?hood - hood)
    :precondition (and (in ?vessel ?hood) (uncapped ?vessel) (has_liquid ?vessel) (tipped ?pipette))
    :effect (and (not (pelleted ?vessel)) (mixed ?vessel)))
  (:action centrifuge
    :parameters (?tube - tube ?from - station ?machine - centrifuge)
    :precondition (and (in ?tube ?from) (not (uncapped ?tube)) (has_liquid ?tube))
    :effect (and (in ?tube ?machine) (not (in ?tube ?from)) (pelleted ?tube)))
  (:action vortex
    :parameters (?tube - tube ?mixer - vortexer)
    :precondition (and (not (uncapped ?tube)) (has_liquid ?tube))
    :effect (and (mixed ?tube) (not (pelleted ?tube))))
  (:action observe
    :parameters (?vessel - vessel ?microscope - microscope ?bench - bench)
    :precondition (and (in ?vessel ?bench) (on ?microscope))
    :effect (and (observed ?vessel)))
  (:action count_cells
    :parameters (?vessel - vessel ?chamber - counting_chamber ?microscope - microscope)
    :precondition (and (has_cells ?vessel) (mixed ?vessel) (on ?microscope))
    :effect (and (counted ?vessel)))
  (:action label
    :parameters (?vessel - vessel ?marker - marker)
    :precondition (and (not (labelled ?vessel)))
    :effect (and (labelled ?vessel)))
  (:action discard
    :parameters (?item - labware ?from - station ?bin - bin)
    :precondition (and (in ?item ?from) (not (takes_tips ?bin)))
    :effect (and (not (in ?item ?from)))))
