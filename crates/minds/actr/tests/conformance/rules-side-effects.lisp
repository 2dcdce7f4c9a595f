;; A refused rule still makes a buffer copy its chunks, and both modules object to a late :esc.
(define-model tardy
  (sgp :style-warnings nil)
  (chunk-type task step)
  (add-dm (start isa task step 1))
  (p refused =goal> ==> +imaginal> step =goal =goal> step =nothing)
  (p sound =goal> step 1 ==> =goal> step 2)
  (goal-focus start))
(sgp :esc t)
(run 1)
(buffer-chunk goal)
