(* Derivatives in the form that the kernel gives them, and the two theorems that use them. *)

Notation slope := derivable_pt_lim.

Lemma slope_same f x a b : slope f x a -> a = b -> slope f x b.
Proof. now intros H <-. Qed.

Definition slope_constant c x : slope (fun _ => c) x 0 := derivable_pt_lim_const c x.
Definition slope_variable x : slope (fun y => y) x 1 := derivable_pt_lim_id x.

Section Slopes.
  Variables (f : R -> R) (x df : R).
  Hypothesis F : slope f x df.

  Lemma slope_neg : slope (fun y => - f y) x (- df).
  Proof. now apply derivable_pt_lim_opp. Qed.

  Lemma slope_chain h dh d : slope h (f x) dh -> dh * df = d -> slope (fun y => h (f y)) x d.
  Proof. intros H <-. now apply (derivable_pt_lim_comp f h). Qed.

  Lemma slope_exp : slope (fun y => exp (f y)) x (exp (f x) * df).
  Proof. eapply slope_chain; [apply derivable_pt_lim_exp|trivial]. Qed.

  Lemma slope_log : 0 < f x -> slope (fun y => ln (f y)) x (df / f x).
  Proof. intros. eapply slope_chain; [now apply derivable_pt_lim_ln|apply Rmult_comm]. Qed.

  Lemma slope_sqrt : 0 < f x -> slope (fun y => sqrt (f y)) x (df / (2 * sqrt (f x))).
  Proof. intros. eapply slope_chain; [now apply derivable_pt_lim_sqrt|apply Rmult_comm]. Qed.

  Variables (g : R -> R) (dg : R).
  Hypothesis G : slope g x dg.

  Lemma slope_add : slope (fun y => f y + g y) x (df + dg).
  Proof. now apply derivable_pt_lim_plus. Qed.

  Lemma slope_sub : slope (fun y => f y - g y) x (df - dg).
  Proof. now apply derivable_pt_lim_minus. Qed.

  Lemma slope_mul : slope (fun y => f y * g y) x (df * g x + f x * dg).
  Proof. now apply derivable_pt_lim_mult. Qed.

  Lemma slope_div : g x <> 0 -> slope (fun y => f y / g y) x ((df - f x / g x * dg) / g x).
  Proof.
    intros. eapply slope_same; [apply derivable_pt_lim_div; eassumption|]. unfold Rsqr. now field.
  Qed.
End Slopes.

Lemma slope_natural_power f x df (F : slope f x df) n :
  slope (fun y => power (f y) (IZR (Zpos n))) x (IZR (Zpos n) * power (f x) (IZR (Zpos n - 1)) * df).
Proof.
  apply derivable_pt_lim_ext with (fun y => f y ^ Pos.to_nat n); [intros; now rewrite power_whole|].
  apply (slope_chain f x df F (fun y => y ^ _) _ _ (derivable_pt_lim_pow _ _)).
  rewrite power_whole, pow_powerRZ, INR_IZR_INZ, positive_nat_Z. do 3 f_equal. lia.
Qed.

Lemma slope_whole_power f x df (F : slope f x df) n : f x <> 0 ->
  slope (fun y => power (f y) (IZR n)) x (IZR n * power (f x) (IZR (n - 1)) * df).
Proof.
  intros H. destruct n as [|n|n]; [|now apply slope_natural_power|].
  - apply derivable_pt_lim_ext with (fun _ => 1); [intros; now rewrite power_whole|].
    eapply slope_same; [apply slope_constant|ring].
  - apply derivable_pt_lim_ext with (fun y => power (1 / f y) (IZR (Zpos n))).
    { intros; now rewrite power_negative. }
    eapply slope_same.
    { apply slope_natural_power, (slope_div _ _ _ (slope_constant 1 x) _ _ F H). }
    cbv beta. change (IZR (Zneg n)) with (- IZR (Zpos n)).
    change (Zneg n - 1)%Z with (Zneg (n + 1)). rewrite power_negative, !power_whole.
    replace (Zpos (n + 1)) with (Zpos n - 1 + 2)%Z by lia.
    rewrite powerRZ_add; [simpl (powerRZ _ 2); now field|].
    pose proof (axiom_inverse _ H). nra.
Qed.

Lemma stays_positive f x : continuity_pt f x -> 0 < f x ->
  exists d, 0 < d /\ forall y, x - d < y < x + d -> 0 < f y.
Proof.
  intros C H. destruct (C (f x) H) as (d & D & near). exists d. split; trivial.
  intros y Y. destruct (Req_dec x y) as [<-|N]; trivial.
  assert (A : Rabs (f y - f x) < f x) by (apply near; repeat split; trivial; apply Rabs_def1; lra).
  apply Rabs_def2 in A. lra.
Qed.

Lemma slope_continuous f x d : slope f x d -> continuity_pt f x.
Proof. intros H. apply derivable_continuous_pt. now exists d. Qed.

Lemma slope_pow f x df (F : slope f x df) g dg (G : slope g x dg) : 0 < f x ->
  slope (fun y => power (f y) (g y)) x (power (f x) (g x) * (dg * ln (f x) + g x * df / f x)).
Proof.
  intros H. destruct (stays_positive f x (slope_continuous _ _ _ F) H) as (d & D & near).
  apply derivable_pt_lim_locally_ext with (fun y => exp (g y * ln (f y))) (x - d) (x + d); [lra| |].
  - intros. symmetry. auto using axiom_power_of_positive.
  - eapply slope_same; [apply slope_exp, (slope_mul _ _ _ G _ _ (slope_log _ _ _ F H))|].
    rewrite axiom_power_of_positive by trivial. cbv beta. unfold Rdiv. ring.
Qed.

Lemma mean_value f df low high : (forall x, low <= x <= high -> slope f x (df x)) -> low < high ->
  exists x, low < x /\ x < high /\ f high - f low = df x * (high - low).
Proof. intros F H. destruct (MVT_cor2 f df low high H F) as [x ?]. exists x. tauto. Qed.

Definition least_zero low high (f : R -> R) z :=
  (low <= z /\ z <= high /\ f z = 0) /\ forall y, low <= y < z -> f y <> 0.

Definition root low high f : R := epsilon (inhabits 0) (least_zero low high f).

Lemma some_zero f low high : (forall x, low <= x <= high -> continuity_pt f x) ->
  low <= high -> f low * f high <= 0 -> exists z, low <= z <= high /\ f z = 0.
Proof.
  intros C L S. destruct (Req_dec (f low) 0); [exists low; lra|].
  destruct (Req_dec (f high) 0); [exists high; lra|].
  destruct L as [L| ->]; [|nra]. destruct (Rlt_dec (f low) 0).
  - destruct (IVT_interv f low high) as [z ?]; eauto; nra.
  - assert (0 < f low) by lra.
    destruct (IVT_interv (fun x => - f x) low high) as [z ?]; try nra; [|exists z; lra].
    intros. now apply continuity_pt_opp, C.
Qed.

Lemma intermediate_value f df low high : (forall x, low <= x <= high -> slope f x (df x)) ->
  low <= high -> f low * f high <= 0 ->
  low <= root low high f /\ root low high f <= high /\ f (root low high f) = 0.
Proof.
  intros F L S. apply (epsilon_spec (inhabits 0) (least_zero low high f)).
  assert (C : forall x, low <= x <= high -> continuity_pt f x) by eauto using slope_continuous.
  destruct (some_zero f low high C L S) as (z & Z & zero).
  pose (clear x := forall y, low <= y < x -> f y <> 0).
  assert (start : clear low) by (intros y; lra).
  assert (stop : is_upper_bound clear z).
  { intros x X. apply Rnot_lt_le. intros ?. apply (X z); lra. }
  destruct (completeness clear) as (m & above & least); [now exists z|now exists low|].
  pose proof (above _ start). pose proof (least _ stop).
  assert (M : clear m).
  { intros y Y ?. enough (m <= y) by lra.
    apply least. intros x X. apply Rnot_lt_le. intros ?. apply (X y); lra. }
  exists m. repeat split; trivial; [lra|]. apply NNPP. intros N.
  destruct (stays_positive (fun x => f x * f x) m) as (d & D & near).
  { apply continuity_pt_mult; apply C; lra. }
  { now apply Rsqr_pos_lt. }
  enough (m + d <= m) by lra. apply above. intros y Y.
  destruct (Rlt_dec y m); [apply M; lra|]. assert (0 < f y * f y) by (apply near; lra). nra.
Qed.

#[global] Strategy 100 [root].
