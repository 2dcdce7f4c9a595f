;; A rule with no conditions, and the buffers of rules that are refused.
(clear-all)
(define-model drummer
  (sgp :style-warnings nil)
  (chunk-type beat count)
  (p unread =visual> count ==> -visual>)
  (p unbound =retrieval> count 1 ==> +goal> count =n)
  (p twice ==> +imaginal> count 1 +imaginal> count 2)
  (p once =goal> count 1 ==> +imaginal> count 1 +imaginal> count 2)
  (p rebound =temporal> ticks =n ==> !bind! =n 1))
(pp)
(format t "~s~%" (used-production-buffers))
(reset)
(format t "~s~%" (used-production-buffers))
