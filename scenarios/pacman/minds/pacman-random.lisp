;;; Pac-Man with no plan: it picks any of the four ways, and so also walks into walls.
;;;
;;; Each `way` has a direction, whether it is open, and the pellet-distance and ghost-distance from that cell.
;;; A request to the way buffer finds one that fits. If several do, one is drawn at random.

(define-model random-pacman

  (p look
     ?way> buffer empty
   ==>
     +way>)

  (p go
     =way> direction =direction
   ==>
     +action> cmd move  direction =direction))
