<root BTCPP_format="4" main_tree_to_execute="M"><BehaviorTree ID="M">
<ReactiveSequence><RunOnce><Script code="t:=0;a:=0;b:=0;c:=0;h:=0;n:=2;s:='7;8'"/></RunOnce><Script code="t+=1"/>
<SequenceWithMemory _onHalted="h=(h*3+30)&amp;65535">
<ForceSuccess>
<ScriptCondition code="t!=1" _onFailure="c+=100" _onHalted="h=(h*3+56)&amp;65535"/>
</ForceSuccess>
<LoopBool queue="true;0" value="{vb}" _onHalted="h=(h*3+84)&amp;65535">
<LoopInt queue="{s}" value="{vi}" if_empty="SUCCESS" _onHalted="h=(h*3+42)&amp;65535">
<ScriptCondition code="t&lt;13"/>
</LoopInt>
</LoopBool>
</SequenceWithMemory>
</ReactiveSequence></BehaviorTree></root>
