;; Equal locations merge in memory with the later onset, so attending to the older feature takes a draw.
(clear-all)
(define-model watcher
  (sgp :seed (3 0) :trace-detail low :style-warnings nil :unstuff-visual-location nil :visual-onset-span 0.1)
  (chunk-type job n)
  (define-chunks (g n 0))
  (set-visloc-default screen-x 0)
  (p newer =goal> n 1 ==> +visual-location> value "b" =goal> n 2)
  (p older =goal> n 2 =visual-location> ==> +visual-location> value "a" =goal> n 3)
  (p look =goal> n 3 =visual-location> ?visual> state free
     ==> +visual> cmd move-attention screen-pos =visual-location =goal> n 4)
  (p read =goal> n 4 =visual> value =v ==> !output! =v =goal> n 5)
  (goal-focus g))
(dolist (word '("a" "b"))
  (add-visicon-features `(isa (visual-location text) screen-x 10 screen-y 10 value (text ,word)))
  (run-full-time 0.2))
(mod-focus n 1)
(run 1)
(sgp :seed)
;; A feature that is swept away before it comes into view keeps its name.
(let ((name (first (add-visicon-features '(screen-x 1 screen-y 1)))))
  (delete-all-visicon-features)
  (run 1)
  (delete-visicon-features name))
