"""Swapping a fan, in an author's own words and with much left out, linked as a person would read it."""

from marshal_core.model.procedures import Basis, Link, Procedure, Quantity, Step, StepKind

DOER = "flight_engineer_1"
_RACK, _BREAKER = "galley_air_rack", "node_3_breaker_5"
_PANEL, _TOOLBOX = "node_3_panel node_3", "main_toolbox node_1"
READINGS = {
    "Flight engineer 1 heads over to node 3.": "move node_1 node_3 node_1_port_hatch",
    "Open node 3 breaker 5 and tag it out.": f"power_off {_BREAKER} {_PANEL}",
    "Grab multimeter 1 from the main toolbox.": f"fetch multimeter_1 {_TOOLBOX}",
    "Get ratchet 1 out of the main toolbox.": f"fetch ratchet_1 {_TOOLBOX}",
    "Pick up the spare cabin fan from the air spares bag.": (
        "fetch spare_cabin_fan air_spares_bag cargo_module"
    ),
    "Go to the galley.": "move node_3 galley node_3_forward_hatch",
    "Put on safety goggles.": "don_goggles goggles_1",
    "Take the cover off the galley air rack.": f"open_cover {_RACK}",
    "Using the multimeter, confirm there is no voltage at the fan.": (
        f"verify_dead {_BREAKER} multimeter_1 {_PANEL}"
    ),
    "Unplug the fan's power connector.": f"demate_power galley_cabin_fan {_BREAKER} {_RACK}",
    "Back out the four mounting bolts with the ratchet.": (
        f"unbolt galley_cabin_fan ratchet_1 hex_6mm {_RACK}"
    ),
    "Slide the old fan out of the rack.": f"remove galley_cabin_fan {_RACK}",
    "Bag the old fan for return.": "stow galley_cabin_fan return_bag node_1",
    "Fit the new fan in the rack.": f"install_spare spare_cabin_fan galley_cabin_fan {_RACK}",
    "Tighten the mounting bolts to 8 N·m.": f"torque spare_cabin_fan torque_wrench_1 hex_6mm {_RACK}",
    "Reconnect the power cable.": f"mate_power spare_cabin_fan {_BREAKER} {_RACK}",
    "Put the rack cover back on.": f"close_cover {_RACK}",
    "Close node 3 breaker 5.": f"power_on {_BREAKER} {_PANEL}",
    "Switch the fan on and listen for rubbing.": f"check_out spare_cabin_fan {_BREAKER} {_RACK}",
    "Return the tools to the toolbox.": "; ".join(
        f"stow {tool} {_TOOLBOX}" for tool in ("multimeter_1", "ratchet_1", "torque_wrench_1")
    ),
}


def swap_the_fan(basis=Basis.CONFIRMED):
    def step(text, reading):
        links = tuple(Link(action, (DOER, *rest)) for action, *rest in map(str.split, reading.split(";")))
        quantity = Quantity("Torque", "N·m", 8) if "N·m" in text else None
        actor = DOER * text.startswith("Flight")
        return Step(StepKind.ACTION, text, links, quantity=quantity, actor=actor, basis=basis)

    return Procedure("Swap the galley cabin fan", steps=tuple(map(step, READINGS, READINGS.values())))
