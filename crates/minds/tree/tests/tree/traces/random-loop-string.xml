<root BTCPP_format="4" main_tree_to_execute="M"><BehaviorTree ID="M">
<ReactiveSequence><RunOnce><Script code="t:=0;a:=0;b:=0;c:=0;h:=0;n:=2;s:='7;8'"/></RunOnce><Script code="t+=1"/>
<LoopString queue="x;;y z" value="{vs}">
<RetryUntilSuccessful num_attempts="{n}" _post="b+=100">
<SkipUnlessUpdated entry="a">
<AsyncSequence>
<ScriptCondition code="(a&amp;1)==0" _onHalted="h=(h*3+20)&amp;65535"/>
<Script code="a+=100"/>
<Script code="n=t&amp;3" _skipIf="b&gt;c" _onSuccess="a+=10"/>
</AsyncSequence>
</SkipUnlessUpdated>
</RetryUntilSuccessful>
</LoopString>
</ReactiveSequence></BehaviorTree></root>
