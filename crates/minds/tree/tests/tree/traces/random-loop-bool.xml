<root BTCPP_format="4" main_tree_to_execute="M"><BehaviorTree ID="M">
<ReactiveSequence><RunOnce><Script code="t:=0;a:=0;b:=0;c:=0;h:=0;n:=2;s:='7;8'"/></RunOnce><Script code="t+=1"/>
<WhileDoElse _skipIf="b&gt;c" _onHalted="h=(h*3+86)&amp;65535">
<ScriptCondition code="(t&amp;7)&lt;5" _onHalted="h=(h*3+74)&amp;65535"/>
<KeepRunningUntilFailure _successIf="(t&amp;3)==1">
<Parallel success_count="1" failure_count="-1" _skipIf="t&gt;7">
<SequenceWithMemory _onHalted="h=(h*3+77)&amp;65535">
<Script code="c+=100" _successIf="b&gt;c" _onFailure="b+=100" _onHalted="h=(h*3+43)&amp;65535"/>
</SequenceWithMemory>
</Parallel>
</KeepRunningUntilFailure>
<LoopBool queue="true;0" value="{vb}">
<KeepRunningUntilFailure _post="b+=100" _onHalted="h=(h*3+95)&amp;65535">
<ForceSuccess>
<Script code="c+=1" _post="c+=1" _onHalted="h=(h*3+80)&amp;65535"/>
</ForceSuccess>
</KeepRunningUntilFailure>
</LoopBool>
</WhileDoElse>
</ReactiveSequence></BehaviorTree></root>
