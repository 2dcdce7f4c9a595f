;;; Pac-Man that takes the shortest path to the nearest pellet, and never steps onto a ghost.
;;;
;;; Each `way` has a direction, whether it is open, and the pellet-distance and ghost-distance from that cell.
;;; A request to the way buffer finds one that fits. If several do, one is drawn at random.

(define-model smart-pacman

  (p look-for-food
     ?way> buffer empty
   ==>
     +way> open t  > ghost-distance 0  pellet-distance lowest)

  (p cornered
     ?way> buffer failure
   ==>
     +way>)

  (p go
     =way> direction =direction
   ==>
     +action> cmd move  direction =direction))
