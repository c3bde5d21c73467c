-- One row: whether the user whose fingerprint is $1 is banned.
SELECT EXISTS (SELECT FROM bans WHERE user_print = $1)
