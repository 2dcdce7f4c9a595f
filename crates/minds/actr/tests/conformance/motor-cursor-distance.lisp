;; A cursor that joins a second interface goes back to where it started, at the distance of that time.
(clear-all)
(define-model pointer (sgp :trace-detail low))
(install-device '("motor" "cursor" "mouse"))
(set-cursor-position 40 50)
(sgp :viewing-distance 30)
(install-device '("vision" "cursor" "mouse"))
(run 0.1)
(print-visicon)
