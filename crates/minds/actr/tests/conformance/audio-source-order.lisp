;; The order in which the slots of a sound and of its event are sources of activation.
(clear-all)
(define-model m (sgp :esc t :mas 2 :v nil)
 (p h =aural-location> ?aural> state free ==> +aural> event =aural-location)
 (p s =aural> ==>))
(new-word-sound "a") (run 2) (sgp :v t) (sdp)
