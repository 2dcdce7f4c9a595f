<?xml version="1.0"?>
<!-- A guard who shoots armed people nearby, or else goes to the last noise, or else patrols.
     A ReactiveFallback tries its children from the top at every tick, so a higher one breaks off a lower one. -->
<root BTCPP_format="4">
  <BehaviorTree ID="Guard">
    <ReactiveFallback>
      <Sequence name="fight">
        <Find kind="person" where="near &amp;&amp; armed" into="{foe}"/>
        <reload _skipIf="self.ammo > 0"/>
        <shoot target="{foe}"/>
      </Sequence>
      <TakeEvent name="listen" kind="noise" latest="true" room="{noise}"/>
      <Sequence name="investigate">
        <go room="{noise}"/> <!-- This fails while `noise` has no value. -->
        <UnsetBlackboard key="noise"/>
      </Sequence>
      <Sequence name="patrol">
        <Find kind="room" where="name != self.room" lowest="last_visit" into="{next}"/>
        <go room="{next.name}"/>
      </Sequence>
    </ReactiveFallback>
  </BehaviorTree>
</root>
