<!-- The tool-use arena. The tool is never solid, so it is not here. -->
<mujoco model="arena">
  <option integrator="RK4" timestep="0.01" gravity="0 0 0">
    <flag island="disable" sensor="disable" limit="disable" equality="disable" frictionloss="disable"/>
  </option>
  <default>
    <geom type="box" size="0.6 0.6 0.6" contype="0" conaffinity="0"/>
    <joint type="slide"/>
  </default>
  <worldbody>
    <!-- The inner faces of walls that are 0.4 thick and stand at 15. -->
    <geom name="east" type="plane" pos="14.8 0 0" zaxis="-1 0 0"/>
    <geom name="west" type="plane" pos="-14.8 0 0" zaxis="1 0 0"/>
    <geom name="north" type="plane" pos="0 14.8 0" zaxis="0 -1 0"/>
    <geom name="south" type="plane" pos="0 -14.8 0" zaxis="0 1 0"/>
    <body>
      <joint name="agent_x" axis="1 0 0"/>
      <joint name="agent_y" axis="0 1 0"/>
      <geom name="agent" type="sphere" size="0.5" density="5"/>
    </body>
    <body>
      <joint name="random_x" axis="1 0 0" damping="0.5"/>
      <joint name="random_y" axis="0 1 0" damping="0.5"/>
      <geom name="random" mass="10"/>
    </body>
    <!-- Fixed obstacles. Each is lifted out of the way while it can be picked up. -->
    <body mocap="true"><geom name="heavy"/></body>
    <body mocap="true"><geom name="unreliable"/></body>
  </worldbody>
  <!-- Listing the pairs is quicker than letting MuJoCo search for them. -->
  <contact>
    <pair geom1="agent" geom2="east"/>
    <pair geom1="agent" geom2="west"/>
    <pair geom1="agent" geom2="north"/>
    <pair geom1="agent" geom2="south"/>
    <pair geom1="agent" geom2="heavy"/>
    <pair geom1="agent" geom2="unreliable"/>
    <pair geom1="random" geom2="east"/>
    <pair geom1="random" geom2="west"/>
    <pair geom1="random" geom2="north"/>
    <pair geom1="random" geom2="south"/>
    <pair geom1="random" geom2="heavy"/>
    <pair geom1="random" geom2="unreliable"/>
    <pair geom1="agent" geom2="random"/>
  </contact>
  <actuator>
    <motor joint="agent_x"/>
    <motor joint="agent_y"/>
    <!-- The spring to the random object's start. -->
    <position joint="random_x" kp="0.1"/>
    <position joint="random_y" kp="0.1"/>
  </actuator>
</mujoco>
