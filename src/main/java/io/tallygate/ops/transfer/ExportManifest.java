package io.tallygate.ops.transfer;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.google.common.hash.Hashing;
import com.google.common.hash.HashingInputStream;
import io.tallygate.ops.transfer.InputFile.Origin;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

/**
 * The file beside an export by which an import knows it. Other programs' files need suspicion, as
 * when an id is {@code NULL} or {@code 2.0}, and an export's do not.
 *
 * @param deployment the id of the database that was exported
 * @param sha256 each file's checksum, by its name
 */
record ExportManifest(String deployment, Map<String, String> sha256) {
  static final String FILE_NAME = "tallygate-export.json";

  private static final ObjectMapper JSON =
      JsonMapper.builder()
          .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
          .enable(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES)
          .build();

  void write(Path file) throws IOException {
    JSON.writerWithDefaultPrettyPrinter().writeValue(file.toFile(), this);
  }

  /** Looks for a manifest beside the file. An export may have been renamed or compressed. */
  static InputFile identify(Path file, String ownDeployment) {
    Path beside = file.resolveSibling(FILE_NAME);
    if (InputFile.isStandardInput(file) || !Files.isRegularFile(file) || !Files.exists(beside)) {
      return new InputFile(file, Origin.ANOTHER_PROGRAM);
    }
    try {
      ExportManifest manifest = JSON.readValue(beside.toFile(), ExportManifest.class);
      return new InputFile(file, manifest.originOf(file, ownDeployment));
    } catch (JsonProcessingException e) {
      throw new TransferException(beside + " is not the manifest that an export writes.");
    } catch (IOException e) {
      throw TransferException.of("Cannot read " + file + " or its manifest", e);
    }
  }

  private Origin originOf(Path file, String ownDeployment) throws IOException {
    boolean isOwn = deployment.equals(ownDeployment);
    if (sha256.containsValue(checksum(file))) {
      return isOwn ? Origin.OWN_EXPORT : Origin.EXPORT;
    }
    if (isOwn && file.getFileName().toString().startsWith(FileKind.COUNTS.fileName())) {
      throw new TransferException(
          file
              + " was exported from this database, and has been edited. Its totals would be added to"
              + " what the database has counted. If you want that, move it to another folder.");
    }
    return Origin.ANOTHER_PROGRAM;
  }

  private static String checksum(Path file) throws IOException {
    try (var bytes = new HashingInputStream(Hashing.sha256(), InputFile.open(file, read -> {}))) {
      bytes.transferTo(OutputStream.nullOutputStream());
      return bytes.hash().toString();
    }
  }
}
