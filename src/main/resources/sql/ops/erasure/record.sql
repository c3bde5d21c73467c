-- Makes the store drop the changes of user $1 that are dated up to $2. The erasures must be locked.
INSERT INTO erasures AS stored (user_print, at) VALUES (fingerprint($1), $2)
ON CONFLICT (user_print) DO UPDATE SET at = greatest(stored.at, excluded.at)
