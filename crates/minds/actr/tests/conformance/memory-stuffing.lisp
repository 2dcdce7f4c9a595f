;; With :declarative-stuffing, the most active chunk fills the buffer between requests.
(defmacro show (&rest forms)
  `(dolist (values (list ,@(mapcar (lambda (form) `(multiple-value-list ,form)) forms)))
     (let ((*print-pretty* nil)) (format t "=> ~{~s~^ ; ~}~%" values))))
(clear-all)
(define-model m
  (sgp :esc t :seed (5 0) :ans 0.5 :bll 0.5 :rt 0.4 :lf 0.2 :declarative-stuffing 0.4)
  (chunk-type fact key)
  (add-dm (one key 1) (two key 2))
  (p notice =retrieval> key =key ?retrieval> buffer unrequested ==> +retrieval> - key =key)
  (p take =retrieval> ?retrieval> buffer requested ==>))
(run 3)
(show (sgp :seed))
