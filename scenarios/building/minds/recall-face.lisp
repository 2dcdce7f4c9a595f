;;; Serves `identify`: recalls from the briefing whose face this is.
;;;
;;; Faces with near numbers look alike, so noise can bring the wrong one to mind. Each recall makes the next quicker.
;;; A face that it cannot place gets the benefit of the doubt.

(defun likeness (one other)
  (when (and (numberp one) (numberp other))
    (* -0.5 (abs (- one other)))))

(define-model recall-face
  (sgp :esc t :bll 0.5 :mp 2 :ans 0.3 :lf 0.5 :rt -2 :sim-hook likeness)

  (chunk-type portrait face side)
  (add-dm (face 1 side foe) (face 2 side foe) (face 3 side foe) (face 4 side foe)
          (face 5 side friend) (face 6 side friend) (face 7 side friend) (face 8 side friend))
  (set-all-base-levels 10 -300)           ; each was studied ten times in the last five minutes

  (p recall
     =task> face =face
     ?retrieval> state free  buffer empty
   ==>
     +retrieval> face =face)

  (p answer
     =task> name identify
     =retrieval> side =side
   ==>
     +action> cmd succeed  result =side)

  (p doubt
     =task> name identify
     ?retrieval> buffer failure
   ==>
     -retrieval>
     +action> cmd succeed  result friend))
