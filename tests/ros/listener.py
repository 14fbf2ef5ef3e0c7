"""A user's own node. Prints, as JSON, what it finds in a namespace: listener.py NS THING..."""

import json
import sys

import rclpy
from curious_msgs.msg import Progress, Tasks
from geometry_msgs.msg import PoseStamped

TOPICS = {"tasks": Tasks, "progress": Progress}
TOPICS |= {f"{name}/pose": PoseStamped for name in sys.argv[2:]}


def plain(value):
    if hasattr(value, "get_fields_and_field_types"):
        return {name: getattr(value, name) for name in value.get_fields_and_field_types()}
    return list(value)


rclpy.init()
node = rclpy.create_node("listener", namespace=sys.argv[1])
heard, nodes = {}, []
for topic, kind in TOPICS.items():
    node.create_subscription(kind, topic, lambda m, topic=topic: heard.update({topic: m}), 1)
while len(heard) < len(TOPICS) or len(nodes) < 5:
    rclpy.spin_once(node, timeout_sec=0.1)
    nodes = [name for name, space in node.get_node_names_and_namespaces() if space == sys.argv[1]]
print(json.dumps(heard | {"nodes": nodes}, default=plain))
rclpy.shutdown()
