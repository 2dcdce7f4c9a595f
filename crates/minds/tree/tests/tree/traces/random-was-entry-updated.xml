<root BTCPP_format="4" main_tree_to_execute="M"><BehaviorTree ID="M">
<ReactiveSequence><RunOnce><Script code="t:=0;a:=0;b:=0;c:=0;h:=0;n:=2;s:='7;8'"/></RunOnce><Script code="t+=1"/>
<LoopBool queue="true;0" value="{vb}">
<ReactiveSequence>
<AsyncFallback _onHalted="h=(h*3+80)&amp;65535">
<ReactiveFallback>
<WasEntryUpdated entry="{b}" _post="c+=10"/>
<UnsetBlackboard key="u" _successIf="(t&amp;2)==2" _post="c+=1"/>
<SetBlackboard value="hi" output_key="w" _post="c+=10"/>
</ReactiveFallback>
</AsyncFallback>
</ReactiveSequence>
</LoopBool>
</ReactiveSequence></BehaviorTree></root>
