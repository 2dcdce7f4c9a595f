<?xml version="1.0"?>
<!-- Pac-Man that heads for the nearest pellet but keeps a cell between itself and every ghost.
     Where it cannot, it gets as far from them as one step allows.

     Each `way` has a direction, whether it is open, and the pellet-distance and ghost-distance from that cell.
     Find picks the best one that fits. If several are best, one is drawn at random. -->
<root BTCPP_format="4">
  <BehaviorTree ID="WaryPacMan">
    <Sequence>
      <Fallback>
        <Find name="safe food" kind="way" where="open &amp;&amp; ghost_distance > 1" lowest="pellet_distance" into="{best}"/>
        <Find name="flee" kind="way" where="open" highest="ghost_distance" into="{best}"/>
      </Fallback>
      <move direction="{best.direction}"/>
    </Sequence>
  </BehaviorTree>
</root>
