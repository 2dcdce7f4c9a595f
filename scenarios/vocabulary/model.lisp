;;; A learner who tries to recall each word's meaning, and stores the pair whenever it is shown.

(clear-all)

(define-model learner
  (sgp :esc t :bll 0.5 :ol nil :ans 0.35 :rt -2 :lf 0.3)

  (chunk-type card step cue shown)
  (chunk-type entry word meaning)
  (define-chunks ask recall study store rest)
  (goal-focus (step rest))
  (declare-buffer-usage goal card :all)

  (p think-back
     =goal> step ask  cue =word
   ==>
     +retrieval> word =word
     =goal> step recall)

  (p answer
     =goal> step recall
     =retrieval> meaning =meaning
   ==>
     !eval! (give-answer =meaning)
     =goal> step rest)

  (p draw-a-blank
     =goal> step recall
     ?retrieval> buffer failure
   ==>
     =goal> step rest)

  (p read-the-card
     =goal> step study  cue =word  shown =meaning
     ?imaginal> state free
   ==>
     +imaginal> word =word  meaning =meaning
     =goal> step store)

  (p commit-it
     =goal> step store
     =imaginal>
   ==>
     -imaginal>
     =goal> step rest))
