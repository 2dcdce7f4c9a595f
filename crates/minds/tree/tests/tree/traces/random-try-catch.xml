<root BTCPP_format="4" main_tree_to_execute="M"><BehaviorTree ID="M">
<ReactiveSequence><RunOnce><Script code="t:=0;a:=0;b:=0;c:=0;h:=0;n:=2;s:='7;8'"/></RunOnce><Script code="t+=1"/>
<Repeat num_cycles="2">
<TryCatch catch_on_halt="true">
<Precondition if="(t&amp;1)==0" else="FAILURE" _skipIf="(t&amp;3)==1">
<ReactiveFallback>
<UnsetBlackboard key="u" _onSuccess="c+=1" _onFailure="b+=100" _onHalted="h=(h*3+22)&amp;65535"/>
<ScriptCondition code="(t&amp;3)==1" _onHalted="h=(h*3+6)&amp;65535"/>
<Script code="b+=1" _failureIf="t&gt;6"/>
</ReactiveFallback>
</Precondition>
<Script code="b+=100" _failureIf="(t&amp;1)==0"/>
<RunOnce then_skip="true" _onHalted="h=(h*3+66)&amp;65535">
<Parallel success_count="-1" failure_count="0" _successIf="(t&amp;7)&lt;5" _onHalted="h=(h*3+3)&amp;65535">
<ScriptCondition code="b&gt;c"/>
<Script code="a+=1"/>
<AlwaysSuccess _onSuccess="c+=100"/>
</Parallel>
</RunOnce>
</TryCatch>
</Repeat>
</ReactiveSequence></BehaviorTree></root>
