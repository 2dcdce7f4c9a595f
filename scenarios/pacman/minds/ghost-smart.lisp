;;; A ghost that always steps closer to Pac-Man.
;;;
;;; Each `way` has a direction, whether it is open, and the pacman-distance, ghost-distance and pellet-distance from
;;; that cell. A request to the way buffer finds one that fits. If several do, one is drawn at random.

(define-model smart-ghost

  (p look-for-pacman
     ?way> buffer empty
   ==>
     +way> open t  pacman-distance lowest)

  (p go
     =way> direction =direction
   ==>
     +action> cmd move  direction =direction))
