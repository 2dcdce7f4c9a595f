;; With partial matching, the new rule keeps the values that were there, not those that were asked for.
(clear-all)
(define-model judge
  (sgp :seed (6 0) :esc t :epl t :pct t :ppm 1 :lf 0.05 :trace-detail low :style-warnings nil)
  (chunk-type task step size copy)
  (define-chunks small medium large s0 s1 s2 s3)
  (set-similarities (small medium -0.2) (medium large -0.3))
  (add-dm (fact size large copy large))
  (define-chunks (g step 0 size small))
  (p note =goal> step 0 size =s ==> =goal> step 1 copy =s)
  (p accept =goal> step 1 copy medium ==> =goal> step 2 size medium +retrieval> copy large)
  (p compare =goal> step 2 size =s =retrieval> size =s ==> =goal> step 3 copy =s)
  (goal-focus g))
(run 1)
