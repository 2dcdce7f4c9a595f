;;; A ghost that drifts: it takes any open way.
;;;
;;; Each `way` has a direction, whether it is open, and the pacman-distance, ghost-distance and pellet-distance from
;;; that cell. A request to the way buffer finds one that fits. If several do, one is drawn at random.

(define-model random-ghost

  (p look
     ?way> buffer empty
   ==>
     +way> open t)

  (p go
     =way> direction =direction
   ==>
     +action> cmd move  direction =direction))
