% Three six-faced dice on 1..top, each of which beats the next by majority.
next(a,b). next(b,c). next(c,a).

% reaches(D,F,V): face F of die D is at least V. Faces ascend.
reaches(D,1..6,1) :- next(D,_).
{ reaches(D,F,V+1) } :- reaches(D,F,V), V < top.
:- reaches(D,F,V), F < 6, not reaches(D,F+1,V).

above(D,F,G) :- next(D,E), reaches(D,F,V), G = 1..6, not reaches(E,G,V).
:- next(D,_), not 19 { above(D,F,G) }.
