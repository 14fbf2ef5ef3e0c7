"""A policy as one ONNX graph, with a description. The tests hold it to `Policy`'s own actions."""

import json
from pathlib import Path

import numpy as np

from curious_agent.app.worlds import observation_labels
from curious_agent.control import encoder
from curious_agent.control.actors import Experts
from curious_agent.control.guide import final_stages
from curious_agent.control.policy import Policy
from curious_agent.errors import CuriousError, needing
from curious_agent.files import FORMAT
from curious_agent.goals.arrays import Arrays, Floats, section
from curious_agent.goals.modules import WorldSpec
from curious_agent.goals.rounds import route
from curious_agent.runs.folder import read_policy
from curious_agent.runs.storage import write_atomically
from curious_agent.runs.world import Blueprint
from curious_agent.settings import Values

with needing("onnx"):
    import onnx

# In an Einsum: b batch, d observation, n module, k goal, l stage, e expert, a action, s slot.
STAGE = """
    plan = Gather(plans, module)
    plan_gains = Gather(gains, module)
    plan_offsets = Gather(sub_goal_offsets, module)
    moved = Einsum<equation = "blkd,bd->blk">(plan_gains, seen)
    sub_goals = Add(moved, plan_offsets)
    final = Gather(finals, module)
    goal_row = Unsqueeze(goal, one)
    goals = Where(final, goal_row, sub_goals)
    plan_flags = Gather(flags, plan)
    plan_outcomes = Einsum<equation = "bln,bnk->blk">(plan_flags, outcomes)
    misses = Sub(plan_outcomes, goals)
    distances = ReduceL2<keepdims = 0>(misses, two)
    near_enough = Gather(hand_overs, module)
    met = LessOrEqual(distances, near_enough)
    earlier = Gather(before_stage, stage)
    passed = Or(met, earlier)
    passed_numbers = Cast<to = 1>(passed)
    next_stage = ArgMin<axis = 1, keepdims = 0>(passed_numbers)
    current = Gather(stage_flags, next_stage)
    flag = Einsum<equation = "bl,bln->bn">(current, plan_flags)
    aim = Einsum<equation = "bl,blk->bk">(current, goals)
"""
INPUTS = """
    per_tolerance = MatMul(flag, inverse_tolerances)
    own = Einsum<equation = "bn,bnk->bk">(flag, outcomes)
    left = Sub(aim, own)
    full_way = Mul(left, per_tolerance)
    way = Mul(full_way, half)
    own_row = Unsqueeze(own, one)
    apart = Sub(outcomes, own_row)
    per_tolerance_row = Unsqueeze(per_tolerance, one)
    offsets = Mul(apart, per_tolerance_row)
    squares = ReduceSumSquare<keepdims = 0>(offsets, two)
    exponents = Mul(squares, fading)
    nearness = Exp(exponents)
    around = Einsum<equation = "bn,bnk->bk">(nearness, offsets)
    nearby = Mul(around, nearby_weight)
    goal_mean = MatMul(flag, goal_means)
    goal_weight = MatMul(flag, goal_weights)
    centred_goal = Sub(aim, goal_mean)
    scaled_goal = Mul(centred_goal, goal_weight)
    active = ReduceSum(flag, one)
    slot = Concat<axis = 1>(scaled_goal, way, active)
    slot_rows = Einsum<equation = "bn,bs->bns">(flag, slot)
    slots = Flatten(slot_rows)
    centred = Sub(seen, mean)
    scaled = Mul(centred, weight)
    offset_row = Flatten(offsets)
    scaled_offsets = Mul(offset_row, offset_weight)
    unclipped = Concat<axis = 1>(scaled, way, nearby, scaled_offsets, slots)
    input0 = Clip(unclipped, lowest, highest)
"""
LAYER = """
    product{i} = MatMul(input{i}, weight{i})
    sum{i} = Add(product{i}, bias{i})
    input{next} = {activation}(sum{i})
"""
GRAPH = """<ir_version: 8, opset_import: ["" : 18]>
policy (float[B, {D}] observation, int64[B] module, float[B, {K}] goal, int64[B] stage)
    => (float[B, {A}] action, int64[B] next_stage) {{
    seen = Pad(observation, padding)
    outcomes = Gather<axis = 1>(seen, coordinates)
    {stage} {inputs} {layers}
    expert = MatMul(flag, experts)
    unit_action = Einsum<equation = "be,eba->ba">(expert, input{depth})
    stretched = Mul(unit_action, reach)
    action = Add(stretched, middle)
}}"""


def export(run: Path, out: Path | None = None) -> Path:
    """Write the graph, by default into the run's folder, and its description beside it."""
    policy, blueprint, _ = read_policy(run)
    if "all_goals" in policy.arrays or section("manager", policy.arrays):
        raise CuriousError("the baselines hiro and her cannot be exported")
    out = (out or (run if run.is_dir() else run.parent) / "policy.onnx").expanduser()
    if out.suffix != ".onnx":
        raise CuriousError(f"the name {out} must end in .onnx")
    description, spec = _description(policy, blueprint), policy.spec
    networks = Experts(section("actor", policy.arrays), spec.action_size).networks
    activations = ["Relu"] * (len(networks[0]) - 1) + ["Tanh"]
    layers = [LAYER.format(i=i, next=i + 1, activation=f) for i, f in enumerate(activations)]
    sizes = {"D": spec.observation_size - spec.foreign, "K": spec.goal_size, "A": spec.action_size}
    parts = {"stage": STAGE, "inputs": INPUTS, "layers": "".join(layers), "depth": len(layers)}
    model = onnx.parser.parse_model(GRAPH.format(**sizes, **parts))
    for name, value in (_plan(policy) | _scales(policy) | _actor(spec, networks)).items():
        array = np.asarray(value)
        array = array.astype({"f": np.float32, "i": np.int64, "b": bool}[array.dtype.kind])
        model.graph.initializer.append(onnx.numpy_helper.from_array(array, name))
    model.doc_string = text = json.dumps(description, indent=2) + "\n"
    onnx.checker.check_model(model, full_check=True)
    write_atomically(out, model.SerializeToString())
    write_atomically(out.with_name(f"{out.name}.json"), text.encode())
    return out


def _plan(policy: Policy) -> Arrays:
    spec, plan = policy.spec, policy.plan
    hand_overs = plan["hand_over"] * spec.tolerances[plan["modules"]]
    hand_overs[:, -1], stages = -1, hand_overs.shape[1]  # The last stage is never left.
    return {
        "plans": plan["modules"],
        "gains": plan["gains"],
        "sub_goal_offsets": plan["offsets"],
        "finals": final_stages(plan["modules"])[..., None],
        "hand_overs": hand_overs,
        "before_stage": np.tri(stages, k=-1, dtype=bool),
        "stage_flags": np.eye(stages),
        "flags": np.eye(len(spec.modules)),
    }


def _scales(policy: Policy) -> Values:
    spec, scales = policy.spec, section("scales", policy.arrays)
    mean, weight = scales["mean"], encoder.observation_weights(spec, scales)
    return {
        "padding": [0, 0, 0, int(spec.foreign)],
        "coordinates": spec.coordinates,
        "inverse_tolerances": 1 / spec.tolerances[:, None],
        "mean": mean,
        "weight": weight,
        "goal_means": mean[spec.coordinates],
        "goal_weights": weight[spec.coordinates],
        "offset_weight": scales["offsets"],
        "fading": -1 / encoder.NEAR**2,
        "nearby_weight": encoder.NEARBY,
        "lowest": -encoder.CLIP,
        "highest": encoder.CLIP,
    } | {"half": 0.5, "one": [1], "two": [2]}


def _actor(spec: WorldSpec, networks: list[list[tuple[Floats, Floats]]]) -> Arrays:
    """Each layer of all experts is one array."""
    arrays = Arrays()
    for index, layers in enumerate(zip(*networks, strict=True)):
        weights, biases = map(np.stack, zip(*layers, strict=True))
        kept = spec.action_size if index == len(networks[0]) - 1 else None  # SAC has more outputs.
        arrays |= {f"weight{index}": weights[..., :kept], f"bias{index}": biases[:, None, :kept]}
    low, high = np.array(spec.bounds or [(-1.0, 1.0)]).T
    experts = np.eye(len(networks))[np.arange(len(spec.modules)) % len(networks)]
    return arrays | {"experts": experts, "reach": (high - low) / 2, "middle": (high + low) / 2}


def _description(policy: Policy, blueprint: Blueprint) -> Values:
    spec, names = policy.spec, policy.modules
    seen = "a Gymnasium `observation`, then its `achieved_goal`" if spec.foreign else "the scene's"
    return {
        "format": FORMAT,
        "world": blueprint.world,
        "inputs": {
            "observation": f"float32 (B, {spec.observation_size - spec.foreign}): {seen}",
            "module": "int64 (B): an index into `modules`",
            "goal": f"float32 (B, {spec.goal_size}): for its outcome, padded with zeros",
            "stage": "int64 (B): 0 at the start of an episode, and then the last `next_stage`",
        },
        "outputs": {
            "action": f"float32 (B, {spec.action_size}): to be held for `hold` steps",
            "next_stage": "int64 (B): how far the module's plan has got",
        },
        "hold": spec.hold,
        "modules": [
            {
                "name": module.name,
                "outcome": module.coordinates,
                "tolerance": module.tolerance,
                "plan": [names[each] for each in route(plan)],
            }
            for module, plan in zip(spec.modules, policy.plan["modules"], strict=True)
        ],
        "observation": observation_labels(blueprint, spec.observation_size - spec.foreign),
    }
