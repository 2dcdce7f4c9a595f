<root BTCPP_format="4" main_tree_to_execute="M"><BehaviorTree ID="M">
<ReactiveSequence><RunOnce><Script code="t:=0;a:=0;b:=0;c:=0;h:=0;n:=2;s:='7;8'"/></RunOnce><Script code="t+=1"/>
<LoopString queue="x;;y z" value="{vs}" _onFailure="b+=10" _onHalted="h=(h*3+63)&amp;65535">
<ForceSuccess>
<LoopDouble queue="0.5;2" value="{vd}">
<Precondition if="t!=7" else="RUNNING" _onSuccess="c+=100" _onHalted="h=(h*3+64)&amp;65535">
<UnsetBlackboard key="u" _onHalted="h=(h*3+80)&amp;65535"/>
</Precondition>
</LoopDouble>
</ForceSuccess>
</LoopString>
</ReactiveSequence></BehaviorTree></root>
