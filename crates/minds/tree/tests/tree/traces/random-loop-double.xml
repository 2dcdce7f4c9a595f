<root BTCPP_format="4" main_tree_to_execute="M"><BehaviorTree ID="M">
<ReactiveSequence><RunOnce><Script code="t:=0;a:=0;b:=0;c:=0;h:=0;n:=2;s:='7;8'"/></RunOnce><Script code="t+=1"/>
<AsyncSequence>
<SkipUnlessUpdated entry="u" _onHalted="h=(h*3+86)&amp;65535">
<Parallel success_count="-2" failure_count="-1">
<AlwaysSuccess/>
</Parallel>
</SkipUnlessUpdated>
<ParallelAll max_failures="1">
<LoopDouble queue="0.5;2" value="{vd}">
<Script code="a+=1" _post="b+=100" _onHalted="h=(h*3+20)&amp;65535"/>
</LoopDouble>
</ParallelAll>
</AsyncSequence>
</ReactiveSequence></BehaviorTree></root>
