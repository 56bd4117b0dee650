(define (domain line_maintenance)
  (:requirements :strips :typing :negative-preconditions)
  (:types
    Mechanic Zone Equipment Panel CircuitBreaker LandingGear Engine Position GroundPowerUnit Aircraft - object
    Tool Component Chock GearPin Jack SafetyCollar Cover OilCan - Equipment
    Screwdriver TorqueWrench Socket PressureGauge NitrogenBottle Flashlight WirePliers GreaseGun Borescope - Tool
    Wheel Unit - Component
    OilFilter Battery Lamp Igniter - Unit
    Probe WheelStation Bay - Position)
  (:predicates
    (standingAt ?m - Mechanic ?z - Zone) (holds ?m - Mechanic ?e - Equipment)
    (lyingAt ?e - Equipment ?z - Zone) (inZone ?x - object ?z - Zone) (chocked ?g - LandingGear ?c - Chock)
    (pinned ?g - LandingGear ?p - GearPin) (pinFor ?p - GearPin ?g - LandingGear) (safe ?g - LandingGear)
    (jacked ?g - LandingGear ?j - Jack) (raised ?g - LandingGear)
    (axleOf ?s - WheelStation ?g - LandingGear) (mounted ?c - Component ?p - Position)
    (occupied ?p - Position) (fits ?c - Component ?p - Position) (torqued ?c - Component)
    (lockwired ?c - Component) (isOpen ?p - Panel) (behind ?b - Bay ?p - Panel)
    (protects ?c - CircuitBreaker ?b - Bay) (pulled ?c - CircuitBreaker)
    (collared ?c - CircuitBreaker ?s - SafetyCollar) (guarded ?c - CircuitBreaker)
    (powers ?u - GroundPowerUnit ?a - Aircraft) (inflated ?w - Wheel) (gauged ?w - Wheel)
    (inspected ?c - Component) (fillerBehind ?e - Engine ?p - Panel) (oiled ?e - Engine)
    (scoped ?e - Engine) (greased ?g - LandingGear) (covered ?p - Probe ?c - Cover)
    (coverFor ?c - Cover ?p - Probe) (tested ?u - Unit))

  (:action walk
    :parameters (?from - Zone ?to - Zone ?by - Mechanic)
    :precondition (and (standingAt ?by ?from))
    :effect (and (standingAt ?by ?to) (not (standingAt ?by ?from))))
  (:action pickUp
    :parameters (?item - Equipment ?by - Mechanic ?zone - Zone)
    :precondition (and (standingAt ?by ?zone) (lyingAt ?item ?zone))
    :effect (and (holds ?by ?item) (not (lyingAt ?item ?zone))))
  (:action putDown
    :parameters (?item - Equipment ?by - Mechanic ?zone - Zone)
    :precondition (and (standingAt ?by ?zone) (holds ?by ?item))
    :effect (and (lyingAt ?item ?zone) (not (holds ?by ?item))))
  (:action chock
    :parameters (?gear - LandingGear ?chock - Chock ?by - Mechanic ?zone - Zone)
    :precondition (and (standingAt ?by ?zone) (inZone ?gear ?zone) (holds ?by ?chock))
    :effect (and (chocked ?gear ?chock) (not (holds ?by ?chock))))
  (:action unchock
    :parameters (?gear - LandingGear ?chock - Chock ?by - Mechanic ?zone - Zone)
    :precondition (and (standingAt ?by ?zone) (inZone ?gear ?zone) (chocked ?gear ?chock))
    :effect (and (not (chocked ?gear ?chock)) (holds ?by ?chock)))
  (:action installGearPin
    :parameters (?pin - GearPin ?gear - LandingGear ?by - Mechanic ?zone - Zone)
    :precondition (and (standingAt ?by ?zone) (inZone ?gear ?zone) (pinFor ?pin ?gear) (holds ?by ?pin))
    :effect (and (pinned ?gear ?pin) (safe ?gear) (not (holds ?by ?pin))))
  (:action removeGearPin
    :parameters (?pin - GearPin ?gear - LandingGear ?by - Mechanic ?zone - Zone)
    :precondition (and (standingAt ?by ?zone) (inZone ?gear ?zone) (pinned ?gear ?pin) (not (raised ?gear)))
    :effect (and (not (pinned ?gear ?pin)) (not (safe ?gear)) (holds ?by ?pin)))
  (:action jackUp
    :parameters (?gear - LandingGear ?jack - Jack ?by - Mechanic ?zone - Zone)
    :precondition (and (standingAt ?by ?zone) (inZone ?gear ?zone) (safe ?gear) (holds ?by ?jack)
      (not (raised ?gear)))
    :effect (and (jacked ?gear ?jack) (raised ?gear) (not (holds ?by ?jack))))
  (:action jackDown
    :parameters (?gear - LandingGear ?jack - Jack ?by - Mechanic ?zone - Zone)
    :precondition (and (standingAt ?by ?zone) (inZone ?gear ?zone) (jacked ?gear ?jack))
    :effect (and (not (jacked ?gear ?jack)) (not (raised ?gear)) (holds ?by ?jack)))
  (:action removeWheel
    :parameters (?wheel - Wheel ?axle - WheelStation ?gear - LandingGear ?socket - Socket ?by - Mechanic
      ?zone - Zone)
    :precondition (and (standingAt ?by ?zone) (inZone ?gear ?zone) (axleOf ?axle ?gear) (raised ?gear)
      (fits ?wheel ?axle) (mounted ?wheel ?axle) (not (inflated ?wheel)) (holds ?by ?socket))
    :effect (and (not (mounted ?wheel ?axle)) (not (occupied ?axle)) (holds ?by ?wheel)))
  (:action installWheel
    :parameters (?wheel - Wheel ?axle - WheelStation ?gear - LandingGear ?by - Mechanic ?zone - Zone)
    :precondition (and (standingAt ?by ?zone) (inZone ?gear ?zone) (axleOf ?axle ?gear) (raised ?gear)
      (fits ?wheel ?axle) (not (occupied ?axle)) (holds ?by ?wheel))
    :effect (and (mounted ?wheel ?axle) (occupied ?axle) (not (holds ?by ?wheel))))
  (:action deflate
    :parameters (?wheel - Wheel ?axle - WheelStation ?by - Mechanic ?zone - Zone)
    :precondition (and (standingAt ?by ?zone) (inZone ?axle ?zone) (mounted ?wheel ?axle) (inflated ?wheel))
    :effect (and (not (inflated ?wheel))))
  (:action inflate
    :parameters (?wheel - Wheel ?axle - WheelStation ?bottle - NitrogenBottle ?by - Mechanic ?zone - Zone)
    :precondition (and (standingAt ?by ?zone) (inZone ?axle ?zone) (mounted ?wheel ?axle)
      (holds ?by ?bottle))
    :effect (and (inflated ?wheel)))
  (:action checkPressure
    :parameters (?wheel - Wheel ?axle - WheelStation ?gauge - PressureGauge ?by - Mechanic ?zone - Zone)
    :precondition (and (standingAt ?by ?zone) (inZone ?axle ?zone) (mounted ?wheel ?axle) (inflated ?wheel)
      (holds ?by ?gauge))
    :effect (and (gauged ?wheel)))
  (:action torque
    :parameters (?part - Component ?position - Position ?wrench - TorqueWrench ?by - Mechanic ?zone - Zone)
    :precondition (and (standingAt ?by ?zone) (inZone ?position ?zone) (mounted ?part ?position)
      (holds ?by ?wrench))
    :effect (and (torqued ?part)))
  (:action lockwire
    :parameters (?part - Component ?position - Position ?pliers - WirePliers ?by - Mechanic ?zone - Zone)
    :precondition (and (standingAt ?by ?zone) (inZone ?position ?zone) (mounted ?part ?position)
      (torqued ?part) (holds ?by ?pliers))
    :effect (and (lockwired ?part)))
  (:action openPanel
    :parameters (?panel - Panel ?driver - Screwdriver ?by - Mechanic ?zone - Zone)
    :precondition (and (standingAt ?by ?zone) (inZone ?panel ?zone) (holds ?by ?driver)
      (not (isOpen ?panel)))
    :effect (and (isOpen ?panel)))
  (:action closePanel
    :parameters (?panel - Panel ?driver - Screwdriver ?by - Mechanic ?zone - Zone)
    :precondition (and (standingAt ?by ?zone) (inZone ?panel ?zone) (holds ?by ?driver) (isOpen ?panel))
    :effect (and (not (isOpen ?panel))))
  (:action pullBreaker
    :parameters (?breaker - CircuitBreaker ?by - Mechanic ?zone - Zone)
    :precondition (and (standingAt ?by ?zone) (inZone ?breaker ?zone) (not (pulled ?breaker)))
    :effect (and (pulled ?breaker)))
  (:action resetBreaker
    :parameters (?breaker - CircuitBreaker ?by - Mechanic ?zone - Zone)
    :precondition (and (standingAt ?by ?zone) (inZone ?breaker ?zone) (pulled ?breaker)
      (not (guarded ?breaker)))
    :effect (and (not (pulled ?breaker))))
  (:action collar
    :parameters (?breaker - CircuitBreaker ?collar - SafetyCollar ?by - Mechanic)
    :precondition (and (pulled ?breaker) (holds ?by ?collar))
    :effect (and (collared ?breaker ?collar) (guarded ?breaker) (not (holds ?by ?collar))))
  (:action uncollar
    :parameters (?breaker - CircuitBreaker ?collar - SafetyCollar ?by - Mechanic)
    :precondition (and (collared ?breaker ?collar))
    :effect (and (not (collared ?breaker ?collar)) (not (guarded ?breaker)) (holds ?by ?collar)))
  (:action removeUnit
    :parameters (?unit - Unit ?bay - Bay ?panel - Panel ?breaker - CircuitBreaker ?by - Mechanic
      ?zone - Zone)
    :precondition (and (standingAt ?by ?zone) (inZone ?bay ?zone) (behind ?bay ?panel) (isOpen ?panel)
      (protects ?breaker ?bay) (pulled ?breaker) (fits ?unit ?bay) (mounted ?unit ?bay))
    :effect (and (not (mounted ?unit ?bay)) (not (occupied ?bay)) (holds ?by ?unit)))
  (:action installUnit
    :parameters (?unit - Unit ?bay - Bay ?panel - Panel ?by - Mechanic ?zone - Zone)
    :precondition (and (standingAt ?by ?zone) (inZone ?bay ?zone) (behind ?bay ?panel) (isOpen ?panel)
      (fits ?unit ?bay) (not (occupied ?bay)) (holds ?by ?unit))
    :effect (and (mounted ?unit ?bay) (occupied ?bay) (not (holds ?by ?unit))))
  (:action opsCheck
    :parameters (?unit - Unit ?bay - Bay ?breaker - CircuitBreaker ?by - Mechanic)
    :precondition (and (mounted ?unit ?bay) (protects ?breaker ?bay) (not (pulled ?breaker)))
    :effect (and (tested ?unit)))
  (:action inspect
    :parameters (?part - Component ?light - Flashlight ?by - Mechanic)
    :precondition (and (holds ?by ?light))
    :effect (and (inspected ?part)))
  (:action serviceOil
    :parameters (?engine - Engine ?can - OilCan ?panel - Panel ?by - Mechanic ?zone - Zone)
    :precondition (and (standingAt ?by ?zone) (inZone ?engine ?zone) (fillerBehind ?engine ?panel)
      (isOpen ?panel) (holds ?by ?can))
    :effect (and (oiled ?engine)))
  (:action borescope
    :parameters (?engine - Engine ?scope - Borescope ?panel - Panel ?by - Mechanic ?zone - Zone)
    :precondition (and (standingAt ?by ?zone) (inZone ?engine ?zone) (fillerBehind ?engine ?panel)
      (isOpen ?panel) (holds ?by ?scope))
    :effect (and (scoped ?engine)))
  (:action lubricate
    :parameters (?gear - LandingGear ?gun - GreaseGun ?by - Mechanic ?zone - Zone)
    :precondition (and (standingAt ?by ?zone) (inZone ?gear ?zone) (safe ?gear) (holds ?by ?gun))
    :effect (and (greased ?gear)))
  (:action connectGPU
    :parameters (?gpu - GroundPowerUnit ?aircraft - Aircraft ?by - Mechanic ?zone - Zone)
    :precondition (and (standingAt ?by ?zone) (inZone ?gpu ?zone) (not (powers ?gpu ?aircraft)))
    :effect (and (powers ?gpu ?aircraft)))
  (:action disconnectGPU
    :parameters (?gpu - GroundPowerUnit ?aircraft - Aircraft ?by - Mechanic ?zone - Zone)
    :precondition (and (standingAt ?by ?zone) (inZone ?gpu ?zone) (powers ?gpu ?aircraft))
    :effect (and (not (powers ?gpu ?aircraft))))
  (:action coverProbe
    :parameters (?probe - Probe ?cover - Cover ?by - Mechanic ?zone - Zone)
    :precondition (and (standingAt ?by ?zone) (inZone ?probe ?zone) (coverFor ?cover ?probe)
      (holds ?by ?cover))
    :effect (and (covered ?probe ?cover) (not (holds ?by ?cover))))
  (:action uncoverProbe
    :parameters (?probe - Probe ?cover - Cover ?by - Mechanic ?zone - Zone)
    :precondition (and (standingAt ?by ?zone) (inZone ?probe ?zone) (covered ?probe ?cover))
    :effect (and (not (covered ?probe ?cover)) (holds ?by ?cover))))
