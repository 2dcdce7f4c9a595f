;; With threads, a goal that is about to be placed is already a copy.
(clear-all)
(require-extra "threads")
(define-model juggler
  (chunk-type toss height)
  (define-chunks (low height 1) (high height 2))
  (goal-focus low))
(goal-focus)
(run 1)
(goal-focus high)
(goal-focus)
