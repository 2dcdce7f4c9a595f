;;; Pac-Man that heads for the nearest pellet but keeps a cell between itself and every ghost.
;;; Where it cannot, it gets as far from them as one step allows.
;;;
;;; Each `way` has a direction, whether it is open, and the pellet-distance and ghost-distance from that cell.
;;; A request to the way buffer finds one that fits. If several do, one is drawn at random.

(define-model wary-pacman

  (p look-for-safe-food
     ?way> buffer empty
   ==>
     +way> open t  > ghost-distance 1  pellet-distance lowest)

  (p flee
     ?way> buffer failure
   ==>
     +way> open t  ghost-distance highest)

  (p go
     =way> direction =direction
   ==>
     +action> cmd move  direction =direction))
