(define (problem hangar)
  (:domain line_maintenance)
  (:objects
    Alvarez Okafor Lindqvist - Mechanic
    ToolCrib Nose Cockpit LeftWing RightWing - Zone
    Jet1 - Aircraft
    GPU1 - GroundPowerUnit
    NoseGear LeftMainGear RightMainGear - LandingGear
    Engine1 Engine2 - Engine
    Cowl1 Cowl2 BatteryDoor LandingLightLens - Panel
    IgnitionBreaker1 IgnitionBreaker2 StarterBreaker1 BatteryBreaker LandingLightBreaker - CircuitBreaker
    NoseAxle Axle1 Axle2 Axle3 Axle4 - WheelStation
    OilFilterBowl1 IgniterPort2 BatteryTray LampHolder - Bay
    LeftPitot RightPitot - Probe
    NoseWheel Wheel1 Wheel2 Wheel3 Wheel4 SpareMainWheel SpareNoseWheel - Wheel
    OilFilter1 SpareOilFilter - OilFilter
    MainBattery SpareBattery - Battery
    LandingLamp SpareLamp - Lamp
    Igniter2 SpareIgniter - Igniter
    ChockA ChockB - Chock
    NosePin LeftPin RightPin - GearPin
    AxleJack - Jack
    RedCollar - SafetyCollar
    LeftPitotCover RightPitotCover - Cover
    TurbineOil - OilCan
    Screwdriver1 - Screwdriver
    TorqueWrench1 - TorqueWrench
    AxleSocket - Socket
    TireGauge - PressureGauge
    NitrogenCart - NitrogenBottle
    Flashlight1 - Flashlight
    TwistPliers - WirePliers
    GreaseGun1 - GreaseGun
    Borescope1 - Borescope)
  (:init
    (standingAt Alvarez ToolCrib) (standingAt Okafor ToolCrib) (standingAt Lindqvist ToolCrib)
    (lyingAt SpareMainWheel ToolCrib) (lyingAt SpareNoseWheel ToolCrib) (lyingAt SpareOilFilter ToolCrib)
    (lyingAt SpareBattery ToolCrib) (lyingAt SpareLamp ToolCrib) (lyingAt SpareIgniter ToolCrib)
    (lyingAt ChockB ToolCrib) (lyingAt NosePin ToolCrib) (lyingAt LeftPin ToolCrib)
    (lyingAt RightPin ToolCrib) (lyingAt RedCollar ToolCrib) (lyingAt LeftPitotCover ToolCrib)
    (lyingAt TurbineOil ToolCrib) (lyingAt Screwdriver1 ToolCrib) (lyingAt TorqueWrench1 ToolCrib)
    (lyingAt AxleSocket ToolCrib) (lyingAt TireGauge ToolCrib) (lyingAt Flashlight1 ToolCrib)
    (lyingAt TwistPliers ToolCrib) (lyingAt GreaseGun1 ToolCrib) (lyingAt Borescope1 ToolCrib)
    (lyingAt AxleJack LeftWing) (lyingAt NitrogenCart LeftWing)
    (inZone GPU1 Nose) (inZone NoseGear Nose) (inZone NoseAxle Nose) (inZone BatteryDoor Nose)
    (inZone BatteryTray Nose) (inZone LeftPitot Nose) (inZone RightPitot Nose)
    (inZone LeftMainGear LeftWing) (inZone Axle1 LeftWing) (inZone Axle2 LeftWing) (inZone Engine1 LeftWing)
    (inZone Cowl1 LeftWing) (inZone OilFilterBowl1 LeftWing)
    (inZone RightMainGear RightWing) (inZone Axle3 RightWing) (inZone Axle4 RightWing)
    (inZone Engine2 RightWing) (inZone Cowl2 RightWing) (inZone IgniterPort2 RightWing)
    (inZone LandingLightLens RightWing) (inZone LampHolder RightWing)
    (inZone IgnitionBreaker1 Cockpit) (inZone IgnitionBreaker2 Cockpit) (inZone StarterBreaker1 Cockpit)
    (inZone BatteryBreaker Cockpit) (inZone LandingLightBreaker Cockpit)
    (chocked NoseGear ChockA) (covered RightPitot RightPitotCover) (coverFor LeftPitotCover LeftPitot)
    (coverFor RightPitotCover RightPitot)
    (pinFor NosePin NoseGear) (pinFor LeftPin LeftMainGear) (pinFor RightPin RightMainGear)
    (axleOf NoseAxle NoseGear) (axleOf Axle1 LeftMainGear) (axleOf Axle2 LeftMainGear)
    (axleOf Axle3 RightMainGear) (axleOf Axle4 RightMainGear)
    (mounted NoseWheel NoseAxle) (mounted Wheel1 Axle1) (mounted Wheel2 Axle2) (mounted Wheel3 Axle3)
    (mounted Wheel4 Axle4) (mounted OilFilter1 OilFilterBowl1) (mounted MainBattery BatteryTray)
    (mounted LandingLamp LampHolder) (mounted Igniter2 IgniterPort2)
    (occupied NoseAxle) (occupied Axle1) (occupied Axle2) (occupied Axle3) (occupied Axle4)
    (occupied OilFilterBowl1) (occupied BatteryTray) (occupied LampHolder) (occupied IgniterPort2)
    (fits NoseWheel NoseAxle) (fits SpareNoseWheel NoseAxle) (fits Wheel1 Axle1) (fits Wheel1 Axle2)
    (fits Wheel1 Axle3) (fits Wheel1 Axle4) (fits Wheel2 Axle1) (fits Wheel2 Axle2) (fits Wheel2 Axle3)
    (fits Wheel2 Axle4) (fits Wheel3 Axle1) (fits Wheel3 Axle2) (fits Wheel3 Axle3) (fits Wheel3 Axle4)
    (fits Wheel4 Axle1) (fits Wheel4 Axle2) (fits Wheel4 Axle3) (fits Wheel4 Axle4)
    (fits SpareMainWheel Axle1) (fits SpareMainWheel Axle2) (fits SpareMainWheel Axle3)
    (fits SpareMainWheel Axle4) (fits OilFilter1 OilFilterBowl1) (fits SpareOilFilter OilFilterBowl1)
    (fits MainBattery BatteryTray) (fits SpareBattery BatteryTray) (fits LandingLamp LampHolder)
    (fits SpareLamp LampHolder) (fits Igniter2 IgniterPort2) (fits SpareIgniter IgniterPort2)
    (inflated NoseWheel) (inflated Wheel1) (inflated Wheel2) (inflated Wheel3) (inflated Wheel4)
    (behind OilFilterBowl1 Cowl1) (behind IgniterPort2 Cowl2) (behind BatteryTray BatteryDoor)
    (behind LampHolder LandingLightLens)
    (protects StarterBreaker1 OilFilterBowl1) (protects IgnitionBreaker2 IgniterPort2)
    (protects BatteryBreaker BatteryTray) (protects LandingLightBreaker LampHolder)
    (fillerBehind Engine1 Cowl1) (fillerBehind Engine2 Cowl2))
  (:goal (and)))
