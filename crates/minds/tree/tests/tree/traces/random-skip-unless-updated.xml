<root BTCPP_format="4" main_tree_to_execute="M"><BehaviorTree ID="M">
<ReactiveSequence><RunOnce><Script code="t:=0;a:=0;b:=0;c:=0;h:=0;n:=2;s:='7;8'"/></RunOnce><Script code="t+=1"/>
<SkipUnlessUpdated entry="b" _post="a+=1">
<WaitValueUpdate entry="a" _post="b+=1">
<AsyncFallback>
<SkipUnlessUpdated entry="a">
<ScriptCondition code="t&lt;2" _onSuccess="c+=10"/>
</SkipUnlessUpdated>
<ScriptCondition code="(t&amp;2)==2"/>
</AsyncFallback>
</WaitValueUpdate>
</SkipUnlessUpdated>
</ReactiveSequence></BehaviorTree></root>
